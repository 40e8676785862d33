#include "host/iconv_transcoder.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string>

#include "text/casing.hpp"

namespace fieldwright {
namespace {

struct CharacterSet {
  const char* iconvName;
  /// From the WHATWG Encoding Standard, without their punctuation.
  std::string_view labels;
};

// The core reads UTF-8, UTF-16, Latin-1 and Windows-1252 itself.
constexpr CharacterSet kCharacterSets[] = {
    {"CP932", "shiftjis sjis xsjis csshiftjis ms932 mskanji windows31j"},
    {"EUC-JP-MS", "eucjp xeucjp cseucpkdfmtjapanese"},
    {"ISO-2022-JP-3", "iso2022jp csiso2022jp"},
    {"CP949", "euckr cseuckr windows949 korean ksc5601 ksc56011987 ksc56011989 csksc56011987 isoir149"},
    {"GB18030", "gb18030 gbk xgbk gb2312 gb231280 csgb2312 chinese csiso58gb231280 isoir58"},
    {"BIG5-HKSCS", "big5 big5hkscs cnbig5 csbig5 xxbig5"},
    {"CP866", "ibm866 866 cp866 csibm866"},
    {"KOI8-R", "koi8r koi8 koi cskoi8r"},
    {"KOI8-U", "koi8u koi8ru"},
    {"MACINTOSH", "macintosh mac csmacintosh xmacroman"},
    {"MAC-CYRILLIC", "xmaccyrillic xmacukrainian"},
    {"ISO-8859-2", "iso88592 iso885921987 latin2 l2 csisolatin2 isoir101"},
    {"ISO-8859-3", "iso88593 iso885931988 latin3 l3 csisolatin3 isoir109"},
    {"ISO-8859-4", "iso88594 iso885941988 latin4 l4 csisolatin4 isoir110"},
    {"ISO-8859-5", "iso88595 iso885951988 cyrillic csisolatincyrillic isoir144"},
    {"ISO-8859-6", "iso88596 iso88596e iso88596i iso885961987 arabic asmo708 ecma114 isoir127"},
    {"ISO-8859-7", "iso88597 iso885971987 greek greek8 ecma118 elot928 csisolatingreek isoir126"},
    {"ISO-8859-8", "iso88598 iso88598e iso88598i iso885981988 hebrew visual logical isoir138"},
    {"ISO-8859-10", "iso885910 latin6 l6 csisolatin6 isoir157"},
    {"ISO-8859-13", "iso885913"},
    {"ISO-8859-14", "iso885914"},
    {"ISO-8859-15", "iso885915 l9 csisolatin9"},
    {"ISO-8859-16", "iso885916"},
    {"CP874", "windows874 dos874 iso885911 tis620"},
    {"CP1250", "windows1250 cp1250 xcp1250"},
    {"CP1251", "windows1251 cp1251 xcp1251"},
    {"CP1253", "windows1253 cp1253 xcp1253"},
    {"CP1254", "windows1254 cp1254 xcp1254 iso88599 iso885991989 latin5 l5 csisolatin5 isoir148"},
    {"CP1255", "windows1255 cp1255 xcp1255"},
    {"CP1256", "windows1256 cp1256 xcp1256"},
    {"CP1257", "windows1257 cp1257 xcp1257"},
    {"CP1258", "windows1258 cp1258 xcp1258"},
};

const char* iconvNameOf(std::string_view label) {
  std::string word = " ";
  for (const char c : label) {
    if (c != '-' && c != '_' && c != ':' && !isSpace(c)) word += asciiLower(c);
  }
  word += ' ';
  for (const CharacterSet& set : kCharacterSets) {
    if (concat({" ", set.labels, " "}).find(word) != std::string::npos) return set.iconvName;
  }
  return nullptr;
}

class IconvTranscoder final : public Transcoder {
 public:
  IconvTranscoder(iconv_t converter, bool composes) : converter_(converter), composes_(composes) {}
  IconvTranscoder(const IconvTranscoder&) = delete;
  IconvTranscoder& operator=(const IconvTranscoder&) = delete;
  ~IconvTranscoder() override { iconv_close(converter_); }

  bool decode(std::string_view bytes, bool last, std::string& utf8) override {
    if (!composes_) return convert(bytes, last, utf8);
    for (const char& byte : bytes) {
      if (!convert({&byte, 1}, true, utf8)) return false;
    }
    return true;
  }

 private:
  bool convert(std::string_view bytes, bool last, std::string& utf8) {
    pending_.append(bytes);
    char* from = pending_.data();
    std::size_t left = pending_.size();
    int error = E2BIG;
    while (error == E2BIG) error = convertBlock(&from, &left, utf8);
    pending_.erase(0, pending_.size() - left);
    if (!last) return error == 0 || error == EINVAL;
    return error == 0 && convertBlock(nullptr, nullptr, utf8) == 0;
  }

  /// Gives errno, or 0. Without input, it flushes what iconv holds.
  int convertBlock(char** from, std::size_t* left, std::string& utf8) {
    char* to = block_.data();
    std::size_t room = block_.size();
    const int error = iconv(converter_, from, left, &to, &room) == SIZE_MAX ? errno : 0;
    utf8.append(block_.data(), to);
    return error;
  }

  iconv_t converter_;
  /// Whether iconv would merge a letter with the accent after it, which browsers do not.
  bool composes_;
  /// The start of a character that the next chunk completes.
  std::string pending_;
  std::array<char, 16384> block_{};
};

}  // namespace

std::unique_ptr<Transcoder> makeIconvTranscoder(std::string_view label) {
  const char* const name = iconvNameOf(label);
  if (name == nullptr) return nullptr;
  iconv_t converter = iconv_open("UTF-8", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return nullptr;
  const std::string_view set = name;
  return std::make_unique<IconvTranscoder>(converter, set == "CP1255" || set == "CP1258");
}

}  // namespace fieldwright
