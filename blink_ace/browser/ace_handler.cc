// The Ace domain of one DevTools session. It has a dispatcher of its own,
// because a generated one would build the whole tree as a base::Value.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ace/blink_ace/browser/ace_browser_hooks.h"
#include "ace/blink_ace/browser/ace_outlet.h"
#include "ace/blink_ace/browser/ace_session.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/containers/to_vector.h"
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

  // Returns false for a command that the domain does not have.
  bool Handle(const std::string& name, const crdtp::Dispatchable& call) {
    if (!ace::IsCommand(ace::Bytes(name))) {
      return false;
    }
    std::string json;
    if (!call.Params().empty() &&
        !crdtp::json::ConvertCBORToJSON(call.Params(), &json).ok()) {
      json = "?";
    }
    FrameTreeNode* frame = FrameTreeNode::GloballyFindByID(frame_);
    if (!ace_session_ && frame) {
      ace_session_ = std::make_unique<AceSession>(
          *frame->current_frame_host(),
          static_cast<DevToolsAgentHostImpl&>(*session()->GetAgentHost()),
          session()->GetClient()->MayReadLocalFiles(),
          base::BindRepeating(&AceHandler::Reply, weak_factory_.GetWeakPtr()));
    }
    if (ace_session_ && ace_session_->page()) {
      ace_session_->Command(call.CallId(), name, json);
    } else {
      Send(call.CallId(), protocol::Response::InvalidParams(
                              "The target has no frame. Attach to a page or an "
                              "iframe that is open."));
    }
    return true;
  }

  void Push(const ace::Request& event) {
    crdtp::DomainDispatcher* dispatcher = dispatcher_->get();
    if (!dispatcher) {
      return;
    }
    // A client may detach when it gets the event.
    const auto* client = session()->GetRootSession()->GetClient();
    auto did_push =
        base::BindOnce(&AceSession::DidPush, ace_session_->GetWeakPtr());
    dispatcher->channel()->SendProtocolNotification(crdtp::CreateNotification(
        "Ace.pageChanged",
        crdtp::Serializable::From(base::ToVector(event.cbor))));
    AceAwaitOutlet(client, std::move(did_push));
  }

  void Reply(const ace::Request& reply) {
    if (reply.kind == ace::RequestKind::Push) {
      return Push(reply);
    }
    const auto call_id = static_cast<int>(reply.ticket);
    const std::string error(reply.text);
    if (!error.empty()) {
      Send(call_id, reply.flag ? protocol::Response::InvalidParams(error)
                               : protocol::Response::ServerError(error));
    } else if (reply.cbor.empty()) {
      Send(call_id, protocol::Response::InternalError());
    } else {
      Send(call_id, protocol::Response::Success(),
           crdtp::Serializable::From(base::ToVector(reply.cbor)));
    }
  }

  // A client may detach when it gets the answer, so nothing comes after this.
  void Send(int call_id,
            const protocol::Response& response,
            std::unique_ptr<crdtp::Serializable> result = nullptr) {
    if (crdtp::DomainDispatcher* dispatcher = dispatcher_->get()) {
      dispatcher->sendResponse(call_id, response, std::move(result));
    }
  }

  FrameTreeNodeId frame_;
  std::unique_ptr<crdtp::DomainDispatcher::WeakPtr> dispatcher_;
  std::unique_ptr<AceSession> ace_session_;
  base::WeakPtrFactory<AceHandler> weak_factory_{this};
};

}  // namespace

// `CreateAndAddHandler` gives a client that is not trusted, such as an
// extension's debugger, only the domains on its own list. Ace is not on it.
void AceAttachToSession(DevToolsSession* session) {
  session->CreateAndAddHandler<AceHandler>();
}

}  // namespace content
