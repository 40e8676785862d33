#include "host.hpp"

#include <emscripten/em_js.h>

#include <cmath>

// clang-format off
EM_JS(double, hostNow, (), { return Module["host"].now(); });
EM_JS(void, hostFillRandom, (void* at, size_t size), { Module["host"].fillRandom(at >>> 0, size); });
EM_JS(double, hostZoneOffset, (const char* zone, size_t size, double epochMs), {
  return Module["host"].zoneOffset(zone >>> 0, size, epochMs);
});
EM_JS(int, hostOpenDecoder, (const char* encoding, size_t size), {
  return Module["host"].openDecoder(encoding >>> 0, size);
});
EM_JS(int, hostDecode, (int decoder, const char* bytes, size_t size, bool last), {
  return Module["host"].decode(decoder, bytes >>> 0, size, !!last);
});
EM_JS(void, hostTakeDecoded, (char* to), { Module["host"].takeDecoded(to >>> 0); });
EM_JS(void, hostCloseDecoder, (int decoder), { Module["host"].closeDecoder(decoder); });
// clang-format on

namespace fieldwright {
namespace {

class JavaScriptTranscoder final : public Transcoder {
 public:
  explicit JavaScriptTranscoder(int decoder) : decoder_(decoder) {}
  JavaScriptTranscoder(const JavaScriptTranscoder&) = delete;
  JavaScriptTranscoder& operator=(const JavaScriptTranscoder&) = delete;
  ~JavaScriptTranscoder() override { hostCloseDecoder(decoder_); }

  bool decode(std::string_view bytes, bool last, std::string& utf8) override {
    const int size = hostDecode(decoder_, bytes.data(), bytes.size(), last);
    if (size < 0) return false;
    const std::size_t start = utf8.size();
    utf8.resize(start + static_cast<std::size_t>(size));
    hostTakeDecoded(utf8.data() + start);
    return true;
  }

 private:
  int decoder_;
};

class JavaScriptHost final : public Host {
 public:
  std::int64_t now() override { return static_cast<std::int64_t>(hostNow()); }

  void fillRandom(std::span<std::byte> bytes) override { hostFillRandom(bytes.data(), bytes.size()); }

  std::optional<std::int32_t> zoneOffset(std::string_view zone, std::int64_t epochMs) override {
    const double seconds = hostZoneOffset(zone.data(), zone.size(), static_cast<double>(epochMs));
    if (std::isnan(seconds)) return std::nullopt;
    return static_cast<std::int32_t>(seconds);
  }

  std::unique_ptr<Transcoder> transcoder(std::string_view encoding) override {
    const int decoder = hostOpenDecoder(encoding.data(), encoding.size());
    if (decoder == 0) return nullptr;
    return std::make_unique<JavaScriptTranscoder>(decoder);
  }
};

}  // namespace

Host& javaScriptHost() {
  static JavaScriptHost host;
  return host;
}

}  // namespace fieldwright
