#ifndef ACE_BLINK_ACE_BROWSER_ACE_DOCUMENT_H_
#define ACE_BLINK_ACE_BROWSER_ACE_DOCUMENT_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ace/blink_ace/common/ace.mojom.h"
#include "ace/rust_core/src/ffi/browser.rs.h"
#include "base/barrier_callback.h"
#include "base/functional/bind.h"
#include "base/functional/callback_helpers.h"
#include "base/memory/weak_ptr.h"
#include "base/timer/timer.h"
#include "base/types/expected.h"
#include "content/public/browser/document_user_data.h"
#include "mojo/public/cpp/bindings/associated_remote.h"

namespace content {

class AcePage;
class RenderFrameHostImpl;

// Why a renderer gave no answer.
enum class AceMiss { kGone, kHung, kDialog };

template <typename T>
using AceAnswer = base::expected<T, AceMiss>;

// The browser's end of one document's agent. Every question is answered or
// missed within a deadline, and never before `Ask` has returned.
class AceDocument final : public DocumentUserData<AceDocument> {
 public:
  template <typename T>
  struct FrameAnswer {
    size_t index;
    base::WeakPtr<AceDocument> document;
    AceAnswer<T> answer;
  };
  template <typename T>
  using FrameAnswers = std::vector<FrameAnswer<T>>;

  // The document of `root`, then those of all frames in it.
  static std::vector<AceDocument*> Within(RenderFrameHostImpl& root);
  // A number that no document or dialog has had.
  static uint64_t NextNumber();

  ~AceDocument() override;

  uint64_t number() const { return number_; }
  RenderFrameHostImpl& frame() const;
  base::WeakPtr<AceDocument> GetWeakPtr() { return weak_factory_.GetWeakPtr(); }

  // Null if the frame is dead, or so far behind that it should be sent nothing.
  ace::mojom::Agent* agent();
  void Unwatch(uint64_t watch);
  // Has the engine told once, when the document may have changed.
  void Listen();

  // `send` takes the agent and the callback for its answer.
  template <typename T, typename Send>
  void Ask(Send send,
           base::OnceCallback<void(AceAnswer<T>)> done,
           bool is_optional = false) {
    auto [on_answer, on_miss] = base::SplitOnceCallback(std::move(done));
    const uint64_t question =
        Open(base::BindOnce(&Missed<T>, std::move(on_miss)), is_optional);
    if (question) {
      send(*agent_.get(),
           base::BindOnce(&AceDocument::Answered<T>, GetWeakPtr(), question,
                          std::move(on_answer)));
    }
  }

  // `send` takes the document too. Answers come in the order of `documents`. A
  // frame in another process than the first is waited for less long.
  template <typename T, typename Send>
  static void AskAll(const std::vector<AceDocument*>& documents,
                     Send send,
                     base::OnceCallback<void(FrameAnswers<T>)> done) {
    const auto collect = base::BarrierCallback<FrameAnswer<T>>(
        documents.size(), base::BindOnce(&InOrder<T>).Then(std::move(done)));
    for (size_t i = 0; i < documents.size(); ++i) {
      documents[i]->Ask<T>(
          [&](auto& agent, auto answer) {
            send(*documents[i], agent, std::move(answer));
          },
          base::BindOnce(&Label<T>, i, documents[i]->GetWeakPtr())
              .Then(collect),
          !documents[i]->SharesProcessWith(*documents[0]));
    }
  }

  bool SharesProcessWith(const AceDocument& other) const;
  // Gives up on every open question.
  void Interrupt(AceMiss miss);

 private:
  friend DocumentUserData;
  DOCUMENT_USER_DATA_KEY_DECL();

  // Mojo passes a string by reference, and a struct by value.
  template <typename T>
  using Passed =
      std::conditional_t<std::is_same_v<T, std::string>, const T&, T>;

  struct Question {
    Question();
    ~Question();

    const base::TimeTicks asked = base::TimeTicks::Now();
    base::OneShotTimer deadline;
    // Null once the deadline has passed.
    base::OnceCallback<void(AceMiss)> on_miss;
  };

  explicit AceDocument(RenderFrameHost* frame);

  template <typename T>
  static void Missed(base::OnceCallback<void(AceAnswer<T>)> done,
                     AceMiss miss) {
    std::move(done).Run(base::unexpected(miss));
  }
  template <typename T>
  void Answered(uint64_t question,
                base::OnceCallback<void(AceAnswer<T>)> done,
                Passed<T> answer) {
    if (Close(question)) {
      std::move(done).Run(std::move(answer));
    }
  }
  template <typename T>
  static FrameAnswer<T> Label(size_t index,
                              base::WeakPtr<AceDocument> document,
                              AceAnswer<T> answer) {
    return {index, std::move(document), std::move(answer)};
  }
  template <typename T>
  static FrameAnswers<T> InOrder(FrameAnswers<T> answers) {
    std::ranges::sort(answers, {}, &FrameAnswer<T>::index);
    return answers;
  }

  // Returns zero, and posts `on_miss`, if there is no point in asking.
  uint64_t Open(base::OnceCallback<void(AceMiss)> on_miss, bool is_optional);
  // Returns whether the answer is still wanted.
  bool Close(uint64_t question);
  void Expire(uint64_t question);
  bool IsBehindBy(base::TimeDelta delay) const;
  void Disconnected();
  void Stirred();

  const uint64_t number_ = NextNumber();
  const base::WeakPtr<AcePage> page_;
  mojo::AssociatedRemote<ace::mojom::Agent> agent_;
  // Overdue ones stay, as the evidence of a hang.
  std::map<uint64_t, Question> questions_;
  uint64_t last_question_ = 0;
  bool is_listening_ = false;
  base::WeakPtrFactory<AceDocument> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_DOCUMENT_H_
