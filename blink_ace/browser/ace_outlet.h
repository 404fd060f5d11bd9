#ifndef ACE_BLINK_ACE_BROWSER_ACE_OUTLET_H_
#define ACE_BLINK_ACE_BROWSER_ACE_OUTLET_H_

#include "base/functional/callback.h"
#include "base/memory/scoped_refptr.h"
#include "base/task/task_runner.h"

namespace net {
class HttpConnection;
}

// An outlet is the socket or pipe through which a DevTools client gets its
// messages. UI thread only.
namespace content {

class DevToolsAgentHostClient;

// `writer` sends the client's messages in order. `connection` runs there, and
// gives a socket's buffer; a pipe has none, since its writer blocks.
void AceAddOutlet(const DevToolsAgentHostClient* client,
                  scoped_refptr<base::TaskRunner> writer,
                  base::RepeatingCallback<net::HttpConnection*()> connection);
void AceRemoveOutlet(const DevToolsAgentHostClient* client);

// Runs `done`, later, once the operating system has all that the client has
// been sent so far.
void AceAwaitOutlet(const DevToolsAgentHostClient* client,
                    base::OnceClosure done);

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_OUTLET_H_
