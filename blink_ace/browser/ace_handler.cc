// The Ace domain of one DevTools session. It has a dispatcher of its own,
// because a generated one would build the whole tree as a base::Value.

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ace/blink_ace/browser/ace_action.h"
#include "ace/blink_ace/browser/ace_browser_hooks.h"
#include "ace/blink_ace/browser/ace_changes.h"
#include "ace/blink_ace/browser/ace_read.h"
#include "base/containers/circular_deque.h"
#include "base/containers/to_vector.h"
#include "base/task/sequenced_task_runner.h"
#include "content/browser/devtools/devtools_agent_host_impl.h"
#include "content/browser/devtools/devtools_session.h"
#include "content/browser/devtools/protocol/devtools_domain_handler.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/public/browser/devtools_agent_host_client.h"
#include "third_party/inspector_protocol/crdtp/dispatch.h"
#include "third_party/inspector_protocol/crdtp/json.h"

namespace content {

namespace {

constexpr char kDomain[] = "Ace";

class AceHandler final : public protocol::DevToolsDomainHandler {
 public:
  AceHandler() : DevToolsDomainHandler(kDomain) {}

  void SetRenderer(int process_id, RenderFrameHostImpl* frame) override {
    if (frame) {
      frame_ = frame->GetFrameTreeNodeId();
    }
  }

  void Wire(protocol::UberDispatcher* dispatchers) override {
    auto dispatcher =
        std::make_unique<Dispatcher>(dispatchers->channel(), *this);
    dispatcher_ = dispatcher->weakPtr();
    dispatchers->WireBackend(crdtp::SpanFrom(kDomain), {},
                             std::move(dispatcher));
  }

  protocol::Response Disable() override {
    waiting_.clear();
    commands_.clear();
    acting_ = 0;
    ace_session_.reset();
    return protocol::Response::Success();
  }

 private:
  class Dispatcher final : public crdtp::DomainDispatcher {
   public:
    Dispatcher(crdtp::FrontendChannel* channel, AceHandler& handler)
        : DomainDispatcher(channel),
          handler_(handler.weak_factory_.GetWeakPtr()) {}

    bool Dispatch(crdtp::span<uint8_t> name,
                  crdtp::Dispatchable& call) override {
      return handler_ &&
             handler_->Handle(std::string(name.begin(), name.end()), call);
    }

   private:
    const base::WeakPtr<AceHandler> handler_;
  };

  struct Call {
    int id;
    bool is_action;
    std::unique_ptr<AceCommand> command;
  };

  // Returns false for a command that the domain does not have.
  bool Handle(const std::string& name, const crdtp::Dispatchable& call) {
    const bool is_read = name == "getAIPageContent";
    const bool is_action = name == "performDOMAction";
    if (!is_read && !is_action && name != "getAIPageActionChanges") {
      return false;
    }
    std::string json;
    if (!call.Params().empty() &&
        !crdtp::json::ConvertCBORToJSON(call.Params(), &json).ok()) {
      json = "?";
    }
    ace::Params params = (is_read     ? ace::ParseRead
                          : is_action ? ace::ParseAction
                                      : ace::ParseChanges)(ace::Bytes(json));
    if (!params.error.empty()) {
      Send(call.CallId(), {{}, params.error});
      return true;
    }
    if (!EnsureAceSession()) {
      Send(call.CallId(), {{},
                           "The target has no frame. Attach to a page or an "
                           "iframe that is open."});
      return true;
    }
    std::unique_ptr<AceCommand> command;
    if (is_read) {
      command = std::make_unique<AceRead>(*ace_session_, std::move(params));
    } else if (is_action) {
      command = std::make_unique<AceAction>(
          *ace_session_, std::move(params), std::move(json),
          session()->GetClient()->MayReadLocalFiles());
    } else {
      command = std::make_unique<AceChanges>(*ace_session_, std::move(params));
    }
    waiting_.push_back({call.CallId(), is_action, std::move(command)});
    RunNext();
    return true;
  }

  bool EnsureAceSession() {
    FrameTreeNode* frame = FrameTreeNode::GloballyFindByID(frame_);
    if (!ace_session_ && frame) {
      ace_session_ = std::make_unique<AceSession>(
          *frame->current_frame_host(),
          static_cast<DevToolsAgentHostImpl&>(*session()->GetAgentHost()));
    }
    return !!ace_session_;
  }

  // A command waits for the action before it, so that clients may pipeline.
  void RunNext() {
    if (waiting_.empty() || acting_) {
      return;
    }
    Call call = std::move(waiting_.front());
    waiting_.pop_front();
    AceCommand& command =
        *(commands_[++last_command_] = std::move(call.command));
    acting_ = call.is_action ? last_command_ : 0;
    PostRunNext();
    command.Run(base::BindOnce(&AceHandler::DidFinish,
                               weak_factory_.GetWeakPtr(), last_command_,
                               call.id));
  }

  void PostRunNext() {
    if (!waiting_.empty()) {
      base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
          FROM_HERE,
          base::BindOnce(&AceHandler::RunNext, weak_factory_.GetWeakPtr()));
    }
  }

  void DidFinish(uint64_t command, int call_id, const ace::Reply& reply) {
    commands_.erase(command);
    if (acting_ == command) {
      acting_ = 0;
      PostRunNext();
    }
    Send(call_id, reply);
  }

  // A client may detach when it gets the answer, so nothing comes after this.
  void Send(int call_id, const ace::Reply& reply) {
    crdtp::DomainDispatcher* dispatcher = dispatcher_->get();
    if (!dispatcher) {
      return;
    }
    if (!reply.error.empty()) {
      dispatcher->sendResponse(
          call_id, protocol::Response::InvalidParams(std::string(reply.error)));
    } else if (!reply.cbor.empty()) {
      std::vector<uint8_t> cbor = base::ToVector(reply.cbor);
      dispatcher->sendResponse(call_id, protocol::Response::Success(),
                               crdtp::Serializable::From(std::move(cbor)));
    } else {
      dispatcher->sendResponse(call_id, protocol::Response::InternalError());
    }
  }

  FrameTreeNodeId frame_;
  std::unique_ptr<crdtp::DomainDispatcher::WeakPtr> dispatcher_;
  std::unique_ptr<AceSession> ace_session_;
  base::circular_deque<Call> waiting_;
  std::map<uint64_t, std::unique_ptr<AceCommand>> commands_;
  uint64_t last_command_ = 0;
  // The action in progress, or zero.
  uint64_t acting_ = 0;
  base::WeakPtrFactory<AceHandler> weak_factory_{this};
};

}  // namespace

// `CreateAndAddHandler` gives a client that is not trusted, such as an
// extension's debugger, only the domains on its own list. Ace is not on it.
void AceAttachToSession(DevToolsSession* session) {
  session->CreateAndAddHandler<AceHandler>();
}

}  // namespace content
