#include "worker/channel.h"

#include <sys/mman.h>
#include <sys/socket.h>

#include <cerrno>
#include <system_error>

namespace rb {
namespace {

template <class Byte, class Transfer>
bool transfer_all(std::span<Byte> bytes, Transfer transfer) {
  while (!bytes.empty()) {
    const ssize_t moved = transfer(bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(moved);
  }
  return true;
}

}  // namespace

bool send_message(int socket, const Bytes& message) {
  const auto put = [&](const void* data, std::size_t count) {
    return send(socket, data, count, MSG_NOSIGNAL);
  };
  const std::uint64_t size = message.size();
  return transfer_all(std::as_bytes(std::span(&size, 1)), put) &&
         transfer_all(std::span(message), put);
}

std::optional<Bytes> receive_message(int socket) {
  const auto get = [&](void* data, std::size_t count) { return recv(socket, data, count, 0); };
  std::uint64_t size = 0;
  if (!transfer_all(std::as_writable_bytes(std::span(&size, 1)), get)) return std::nullopt;
  Bytes message(size);
  if (!transfer_all(std::span(message), get)) return std::nullopt;
  return message;
}

Heartbeat* map_heartbeat(int file) {
  void* memory = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return static_cast<Heartbeat*>(memory);
}

}  // namespace rb
