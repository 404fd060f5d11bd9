#include "ace/blink_ace/renderer/ace_facts.h"

#include <algorithm>

#include "base/containers/span.h"

namespace blink {

namespace {

// Appends the entries of the nodes from `first` up to `end`, and gives them.
template <typename Entry>
base::span<Entry> AppendEntries(std::vector<Entry>& to,
                                const std::vector<Entry>& from,
                                uint32_t first,
                                uint32_t end,
                                uint32_t shift) {
  const size_t start = to.size();
  for (auto entry = std::ranges::lower_bound(from, first, {}, &Entry::node);
       entry != from.end() && entry->node < end; ++entry) {
    to.emplace_back(*entry).node += shift;
  }
  return base::span(to).subspan(start);
}

}  // namespace

AceStrings::AceStrings() = default;
AceStrings::~AceStrings() = default;

AceFacts::AceFacts() = default;
AceFacts::~AceFacts() = default;

void AceFacts::Clear() {
  records.clear();
  ends.clear();
  attributes.clear();
  ports.clear();
  clips.clear();
  backgrounds.clear();
}

std::vector<uint32_t> AceFacts::OrdersFrom(const AceFacts& earlier) const {
  std::vector<uint32_t> new_orders(1);
  for (const auto& [layer, old] : earlier.orders) {
    new_orders.resize(std::max<size_t>(new_orders.size(), old.content + 1));
    if (const auto found = orders.find(layer); found != orders.end()) {
      new_orders[old.background] = found->second.background;
      new_orders[old.content] = found->second.content;
    }
  }
  return new_orders;
}

void AceFacts::Append(const AceFacts& earlier,
                      uint32_t root,
                      uint32_t parent,
                      const std::vector<uint32_t>& new_orders) {
  const uint32_t end = earlier.ends[root];
  const auto start = static_cast<uint32_t>(records.size());
  const uint32_t first_attribute = earlier.records[root].first_attribute;
  const size_t attribute_end = end < earlier.records.size()
                                   ? earlier.records[end].first_attribute
                                   : earlier.attributes.size();
  // These wrap round where the subtree moves up.
  const uint32_t shift = start - root;
  const uint32_t attribute_shift =
      static_cast<uint32_t>(attributes.size()) - first_attribute;

  const auto own = base::span(earlier.records).subspan(root, end - root);
  records.insert(records.end(), own.begin(), own.end());
  for (ace::Record& record : base::span(records).subspan(start)) {
    record.parent += shift;
    record.first_attribute += attribute_shift;
    record.paint_order = new_orders[record.paint_order];
  }
  records[start].parent = parent;
  for (const uint32_t inner :
       base::span(earlier.ends).subspan(root, end - root)) {
    ends.push_back(inner + shift);
  }
  const auto own_attributes =
      base::span(earlier.attributes)
          .subspan(first_attribute, attribute_end - first_attribute);
  attributes.insert(attributes.end(), own_attributes.begin(),
                    own_attributes.end());
  AppendEntries(ports, earlier.ports, root, end, shift);
  AppendEntries(clips, earlier.clips, root, end, shift);
  for (ace::Background& background :
       AppendEntries(backgrounds, earlier.backgrounds, root, end, shift)) {
    background.paint_order = new_orders[background.paint_order];
  }
}

bool AceFacts::IsFull() const {
  return records.size() >= limits.scene_nodes ||
         strings.View().size() >= limits.scene_text;
}

rust::Box<ace::Scene> AceFacts::ToScene(const ace::Caret& caret) const {
  return ace::NewScene(ace::Slice(records), ace::Slice(attributes),
                       ace::Slice(ports), ace::Slice(clips),
                       ace::Slice(backgrounds), ace::Bytes(strings.View()),
                       caret, IsFull());
}

}  // namespace blink
