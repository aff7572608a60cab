#include "wire/received.hpp"

#include "wire/codec.hpp"

namespace poolscope {
namespace {

using flatbuffers::Table;
using flatbuffers::Verifier;
using List = flatbuffers::Vector<flatbuffers::Offset<Table>>;

Verifier verifier_of(const std::vector<std::uint8_t>& bytes) {
  // Tables may share storage, so their number is bounded to bound what decoding allocates.
  return {bytes.data(), bytes.size(), 16,
          static_cast<flatbuffers::uoffset_t>(bytes.size() / 8 + 8)};
}

/// Checks only the way to it. Null if it is absent or broken.
template <class Part>
const Part* part_of(Verifier& verifier, const Table* table, flatbuffers::voffset_t field) {
  if (table == nullptr || !table->VerifyTableStart(verifier) || !verifier.EndTable() ||
      !table->VerifyOffset(verifier, field)) {
    return nullptr;
  }
  return table->GetPointer<const Part*>(field);
}

const List* list_of(Verifier& verifier, const Table* table, flatbuffers::voffset_t field) {
  const auto* list = part_of<List>(verifier, table, field);
  return verifier.VerifyVector(list) ? list : nullptr;
}

/// The strings in lists that lie within lists. The library checks such a list anew for each table
/// that leads to it, so one that is shared could keep it busy for hours.
std::size_t count_nested_strings(const std::vector<std::uint8_t>& bytes) {
  Verifier verifier = verifier_of(bytes);
  const auto* root = flatbuffers::GetRoot<Table>(bytes.data());
  const auto* body = part_of<Table>(verifier, root, fb::Envelope::VT_BODY);
  if (body == nullptr ||
      !root->VerifyField<std::uint8_t>(verifier, fb::Envelope::VT_BODY_TYPE, 1)) {
    return 0;
  }
  const fb::Body type = fb::GetEnvelope(bytes.data())->body_type();
  const bool is_report = type == fb::Body::Report;
  if (!is_report && type != fb::Body::Answer) return 0;
  const List* items = is_report ? list_of(verifier, body, fb::Report::VT_POOLS)
                                : list_of(verifier, body, fb::Answer::VT_STACKS);
  if (items == nullptr) return 0;
  std::size_t count = 0;
  for (const Table* item : *items) {
    const List* strings =
        is_report ? list_of(verifier, part_of<Table>(verifier, item, fb::Sample::VT_STATE),
                            fb::PoolState::VT_PROBLEMS)
                  : list_of(verifier, item, fb::Stack::VT_FRAMES);
    if (strings != nullptr) count += strings->size();
  }
  return count;
}

}  // namespace

void malformed(const std::string& what) { throw BadInput("malformed message: " + what); }

Received::Received(std::string_view bytes, std::size_t max_bytes) {
  if (bytes.size() > max_bytes) {
    malformed("it is longer than " + std::to_string(max_bytes) + " bytes");
  }
  bytes_.assign(bytes.begin(), bytes.end());
  if (bytes.size() < 8 ||
      !verifier_of(bytes_).VerifyBuffer<fb::Version>(fb::EnvelopeIdentifier())) {
    malformed("it is not Poolscope's");
  }
  const auto version = flatbuffers::GetRoot<fb::Version>(bytes_.data())->version();
  if (version != protocol_version) throw VersionMismatch(version);
  if (count_nested_strings(bytes_) > bytes.size()) malformed("it repeats its lists too often");
  if (!verifier_of(bytes_).VerifyBuffer<fb::Envelope>(fb::EnvelopeIdentifier())) {
    malformed("its structure is broken");
  }
}

}  // namespace poolscope
