// The read probe: the least work that still loads every byte.
namespace rb::host::HWY_NAMESPACE {

template <std::size_t kReadStreams>
std::uint32_t read_lines(std::span<const std::uint32_t> words) {
  constexpr std::size_t kLine = kLineBytes / sizeof(std::uint32_t);
  const Tag<std::uint32_t> d;
  const std::size_t stream = words.size() / kReadStreams;
  auto seen = hn::Zero(d);
  for (std::size_t i = 0; i < stream; i += kLine) {
    auto lines = hn::Zero(d);
    for (std::size_t s = 0; s < kReadStreams; ++s) {
      for (std::size_t lane = 0; lane < kLine; lane += hn::Lanes(d)) {
        lines = hn::Xor(lines, hn::LoadU(d, &words[s * stream + i + lane]));
      }
    }
    seen = hn::Xor(seen, lines);
  }
  std::uint32_t answer = 0;
  for (const std::uint32_t lane : lanes_of<std::uint32_t>(seen)) answer ^= lane;
  return answer;
}

}  // namespace rb::host::HWY_NAMESPACE
