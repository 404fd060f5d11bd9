#include "ace/blink_ace/browser/ace_outlet.h"

#include <map>
#include <utility>

#include "base/functional/bind.h"
#include "base/no_destructor.h"
#include "base/task/sequenced_task_runner.h"
#include "base/time/time.h"
#include "net/server/http_connection.h"

namespace content {

namespace {

using Connection = base::RepeatingCallback<net::HttpConnection*()>;
using Outlet = std::pair<scoped_refptr<base::TaskRunner>, Connection>;

constexpr base::TimeDelta kRetry = base::Milliseconds(20);

// By the client's address.
std::map<uintptr_t, Outlet>& Outlets() {
  static base::NoDestructor<std::map<uintptr_t, Outlet>> outlets;
  return *outlets;
}

bool IsEmpty(const Connection& find) {
  const net::HttpConnection* connection = find ? find.Run() : nullptr;
  return !connection || connection->write_buf()->total_size() == 0;
}

void Await(uintptr_t client, base::OnceClosure done);

void DidAsk(uintptr_t client, base::OnceClosure done, bool is_empty) {
  if (is_empty) {
    return std::move(done).Run();
  }
  base::SequencedTaskRunner::GetCurrentDefault()->PostDelayedTask(
      FROM_HERE, base::BindOnce(&Await, client, std::move(done)), kRetry);
}

void Await(uintptr_t client, base::OnceClosure done) {
  const auto found = Outlets().find(client);
  // A client in this process takes each message at once.
  if (found == Outlets().end()) {
    base::SequencedTaskRunner::GetCurrentDefault()->PostTask(FROM_HERE,
                                                             std::move(done));
    return;
  }
  const auto& [writer, connection] = found->second;
  writer->PostTaskAndReplyWithResult(
      FROM_HERE, base::BindOnce(&IsEmpty, connection),
      base::BindOnce(&DidAsk, client, std::move(done)));
}

}  // namespace

void AceAddOutlet(const DevToolsAgentHostClient* client,
                  scoped_refptr<base::TaskRunner> writer,
                  Connection connection) {
  Outlets()[reinterpret_cast<uintptr_t>(client)] = {std::move(writer),
                                                    std::move(connection)};
}

void AceRemoveOutlet(const DevToolsAgentHostClient* client) {
  Outlets().erase(reinterpret_cast<uintptr_t>(client));
}

void AceAwaitOutlet(const DevToolsAgentHostClient* client,
                    base::OnceClosure done) {
  Await(reinterpret_cast<uintptr_t>(client), std::move(done));
}

}  // namespace content
