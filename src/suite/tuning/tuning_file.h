#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/strategy.h"

namespace rb {

inline constexpr int kTuningVersion = 1;

// The cases that one winner is for.
struct TuningKey {
  std::string backend;
  std::string device;  // its name: ids shift when a driver is added
  std::string strategy;
  std::string op;
  std::string type;
  std::string size_class;
  std::int64_t stride = 1;
  std::string cache;
  Params fixed;  // by --param

  friend bool operator==(const TuningKey&, const TuningKey&) = default;
};

struct Tuning {
  TuningKey key;
  std::string driver;  // with another driver or kernel text, it is stale
  std::string kernel_digest;
  Params params;  // those away from their defaults
  std::uint64_t n = 0;
  double seconds = 0;
  double default_seconds = 0;
};

// Whatever is amiss with the file's content becomes a warning.
class TuningFile {
 public:
  // `flag` is --tuning: a path, "none", or empty for the file in the user's cache folder.
  explicit TuningFile(const std::string& flag);

  [[nodiscard]] bool is_none() const { return path_.empty(); }
  [[nodiscard]] std::string path() const { return path_.string(); }

  std::vector<Tuning> read(std::vector<std::string>& warnings) const;

  // Throws UsageError if add() would fail, so that no search is wasted.
  void require_writable() const;
  // Replaces the winner for the same key and driver. Other processes may be adding theirs.
  void add(const Tuning& tuning, std::vector<std::string>& warnings) const;

 private:
  std::filesystem::path path_;
  bool named_;
};

}  // namespace rb
