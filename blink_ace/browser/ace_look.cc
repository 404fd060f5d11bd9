// The questions that go to all frames: how they are, and how they have changed.

#include <map>
#include <utility>
#include <vector>

#include "ace/blink_ace/browser/ace_question.h"
#include "ace/blink_ace/browser/ace_session.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"

namespace content {

namespace {

using Contents = AceDocument::FrameAnswers<ace::mojom::ContentPtr>;
using Messages = AceDocument::FrameAnswers<std::string>;

std::map<uint64_t, std::string> ByDocument(const ace::Request& request) {
  std::map<uint64_t, std::string> messages;
  for (const ace::Judged& judged : request.judged) {
    messages[judged.document] = std::string(judged.judgement);
  }
  return messages;
}

void AddTrees(ace::Answer& sighting, const Contents& answers) {
  // By parent too, so that a renderer can place only its own frames.
  std::map<std::pair<const RenderFrameHost*, base::UnguessableToken>,
           std::pair<uint64_t, uint32_t>>
      owners;
  for (const auto& [index, document, answer] : answers) {
    if (!document) {
      continue;
    }
    const ace::mojom::Content* content =
        answer.has_value() ? answer->get() : nullptr;
    RenderFrameHostImpl& frame = document->frame();
    const auto [owner_document, owner_key] =
        owners[{frame.GetParent(), frame.devtools_frame_token()}];
    // Copied, since a renderer can still write to shared memory.
    const std::vector<uint8_t> tree =
        content
            ? std::vector<uint8_t>(content->tree.begin(), content->tree.end())
            : std::vector<uint8_t>();
    const std::string target_id =
        frame.is_local_root() ? frame.devtools_frame_token().ToString() : "";
    sighting.AddTree(document->number(), owner_document, owner_key,
                     ace::Slice(tree), ace::Bytes(target_id),
                     document->SharesProcessWith(*answers[0].document));
    for (size_t i = 0; content && i < content->owners.size(); ++i) {
      owners[{&frame, content->owners[i]->devtools_frame_token}] = {
          document->number(), content->owners[i]->key};
    }
  }
}

void DidLook(AceQuestion::Ptr question, Contents answers) {
  AceSession* session = question->session();
  const auto& [first, top, own] = answers[0];
  if (!session || !top || &top->frame() != session->root()) {
    return;
  }
  if (!own.has_value()) {
    return question->Fail(own.error());
  }
  ace::Answer& sighting = question->answer();
  sighting.SetTop(top->number(), own.value()->reopenings,
                  ace::Bytes(session->Url()), ace::Bytes(own.value()->title));
  for (const auto& [index, document, answer] : answers) {
    const bool is_navigating =
        !document || document->frame().frame_tree_node()->HasNavigation();
    // A crashed frame will get no readier.
    if (is_navigating || document->frame().IsRenderFrameLive()) {
      const bool is_known = answer.has_value() && !is_navigating;
      sighting.AddActivity(ace::Bytes(
          is_known ? std::string_view(answer.value()->activity) : ""));
    }
  }
  if (question->request().flag) {
    AddTrees(sighting, answers);
  }
}

void DidPoll(AceQuestion::Ptr question,
             std::vector<uint64_t> numbers,
             Messages answers) {
  if (!answers[0].answer.has_value()) {
    return question->Fail(answers[0].answer.error());
  }
  for (const auto& [index, document, answer] : answers) {
    if (answer.has_value()) {
      question->answer().AddMessage(numbers[index], ace::Bytes(*answer));
    } else {
      question->answer().AddMiss(numbers[index], AceCoreMiss(answer.error()));
    }
  }
  if (AceSession* session = question->session()) {
    for (const uint64_t lost : session->LostDocuments()) {
      question->answer().AddMiss(lost, ace::Miss::Gone);
    }
    session->page()->happenings().CheckFrameLoads();
  }
}

// What changes in a hidden frame does not change the tree.
bool IsRendered(RenderFrameHostImpl& frame, RenderFrameHostImpl& root) {
  for (RenderFrameHostImpl* inner = &frame; inner && inner != &root;
       inner = inner->GetParent()) {
    if (inner->visibility() == blink::mojom::FrameVisibility::kNotRendered) {
      return false;
    }
  }
  return true;
}

void DidCompare(AceQuestion::Ptr question, Messages answers) {
  const AceSession* session = question->session();
  if (!session || !answers[0].answer.has_value()) {
    return question->Fail(answers[0].answer.error_or(AceMiss::kGone));
  }
  for (const auto& [index, document, answer] : answers) {
    if (document && answer.has_value() &&
        IsRendered(document->frame(), *session->root())) {
      question->answer().AddMessage(document->number(), ace::Bytes(*answer));
    }
  }
}

void DidFence(AceQuestion::Ptr question, Messages answers) {
  if (!answers[0].answer.has_value()) {
    return question->Fail(answers[0].answer.error());
  }
  for (const auto& [index, document, answer] : answers) {
    if (document && answer.has_value()) {
      question->answer().AddMessage(document->number(), ace::Bytes(*answer));
    }
  }
}

}  // namespace

void AceLook(AceQuestion::Ptr question) {
  const ace::Request& request = question->request();
  const auto documents = AceDocument::Within(*question->session()->root());
  std::map<uint64_t, std::string> held = ByDocument(request);
  AceDocument::AskAll<ace::mojom::ContentPtr>(
      documents,
      [&](AceDocument& document, auto& agent, auto answer) {
        // First, so that no change comes between the two.
        if (request.listens) {
          document.Listen();
        }
        agent.Look(
            request.flag
                ? ace::mojom::Reading::New(
                      request.include_links, request.is_fresh, request.listens,
                      std::string(request.text), held[document.number()])
                : nullptr,
            std::move(answer));
      },
      base::BindOnce(&DidLook, std::move(question)));
}

void AceRenewFences(AceQuestion::Ptr question) {
  const AceSession& session = *question->session();
  const std::vector<AceDocument*> documents = session.Watched();
  if (documents.empty()) {
    return;
  }
  const std::string terms(question->request().text);
  AceDocument::AskAll<std::string>(
      documents,
      [&](AceDocument&, auto& agent, auto answer) {
        agent.Fence(session.watch(), terms, std::move(answer));
      },
      base::BindOnce(&DidFence, std::move(question)));
}

void AcePoll(AceQuestion::Ptr question) {
  const AceSession& session = *question->session();
  const bool capture = question->request().flag;
  const std::vector<AceDocument*> documents = session.Watched();
  if (documents.empty()) {
    return;
  }
  std::vector<uint64_t> numbers;
  for (const AceDocument* document : documents) {
    numbers.push_back(document->number());
  }
  AceDocument::AskAll<std::string>(
      documents,
      [&](AceDocument&, auto& agent, auto answer) {
        agent.Poll(session.watch(), capture, std::move(answer));
      },
      base::BindOnce(&DidPoll, std::move(question), std::move(numbers)));
}

void AceCompare(AceQuestion::Ptr question) {
  const AceSession& session = *question->session();
  const std::vector<AceDocument*> documents = session.Watched();
  if (documents.empty()) {
    return;
  }
  std::map<uint64_t, std::string> judgements = ByDocument(question->request());
  AceDocument::AskAll<std::string>(
      documents,
      [&](AceDocument& document, auto& agent, auto answer) {
        agent.Compare(session.watch(), judgements[document.number()],
                      std::move(answer));
      },
      base::BindOnce(&DidCompare, std::move(question)));
}

}  // namespace content
