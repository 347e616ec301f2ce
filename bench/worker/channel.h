#pragma once

#include <optional>

#include "worker/messages.h"

namespace rb {

// The descriptors that a worker is started with.
inline constexpr int kWorkerSocket = 3;
inline constexpr int kWorkerHeartbeat = 4;

// Whole messages over a socket. False and empty mean that the other end is gone.
bool send_message(int socket, const Bytes& message);
std::optional<Bytes> receive_message(int socket);

// The heartbeat that lies in a memory file.
Heartbeat* map_heartbeat(int file);

}  // namespace rb
