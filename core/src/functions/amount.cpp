// Reads sums of money: a number with a currency beside it, and the accountants' ways to write a negative.
#include "functions/amount.hpp"

#include "base/failure.hpp"
#include "number/number.hpp"
#include "number/parse.hpp"
#include "text/casing.hpp"

namespace fieldwright {
namespace {

/// ISO 4217, with the codes that old ledgers still hold.
constexpr std::string_view kCurrencyCodes =
    "AEDAFNALLAMDANGAOAARSATSAUDAWGAZNBAMBBDBDTBEFBGNBHDBIFBMDBNDBOBBOVBRLBSDBTNBWPBYNBYRBZDCADCDFCHECHFCHW"
    "CLFCLPCNYCOPCOUCRCCUCCUPCVECYPCZKDEMDJFDKKDOPDZDEEKEGPERNESPETBEURFIMFJDFKPFRFGBPGELGHSGIPGMDGNFGRDGTQ"
    "GYDHKDHNLHRKHTGHUFIDRIEPILSINRIQDIRRISKITLJMDJODJPYKESKGSKHRKMFKPWKRWKWDKYDKZTLAKLBPLKRLRDLSLLTLLUFLVL"
    "LYDMADMDLMGAMKDMMKMNTMOPMRUMTLMURMVRMWKMXNMXVMYRMZNNADNGNNIONLGNOKNPRNZDOMRPABPENPGKPHPPKRPLNPTEPYGQAR"
    "RONRSDRUBRWFSARSBDSCRSDGSEKSGDSHPSITSKKSLESLLSOSSRDSSPSTNSVCSYPSZLTHBTJSTMTTNDTOPTRYTTDTWDTZSUAHUGXUSD"
    "USNUYIUYUUYWUZSVEDVEFVESVNDVUVWSTXAFXAGXAUXCDXCGXDRXOFXPDXPFXPTYERZARZMWZWGZWL";

/// Signs outside Unicode's block of them. Those of cents are left out, as 50¢ is not 50.
constexpr std::string_view kCurrencySigns =
    "$ £ ¥ ¤ ฿ ֏ ៛ ৳ ﷼ ＄ ￥ ￡ ￦ 円 元 R$ US$ A$ AU$ C$ CA$ HK$ MX$ NT$ NZ$ S$ CN¥ JP¥ kr. kr Kr zł Kč Ft "
    "Fr. lei "
    "Rs. Rs Rp RM";

/// Takes what stands around a number off one end of its text.
class Trimmings {
 public:
  explicit Trimmings(std::string_view text) : rest(withoutPadding(text)) {}

  bool take(std::string_view part, bool atEnd) {
    if (part.empty() || !(atEnd ? rest.ends_with(part) : rest.starts_with(part))) return false;
    rest = withoutPadding(rest.substr(atEnd ? 0 : part.size(), rest.size() - part.size()));
    return true;
  }

  void takeCurrency(bool atEnd) {
    if (rest.empty() || isDigit(atEnd ? rest.back() : rest.front())) return;
    const std::string_view three = rest.substr(atEnd && rest.size() > 3 ? rest.size() - 3 : 0, 3);
    std::string_view longest;
    // U+20A0 to U+20BF.
    const bool inBlock = three.size() == 3 && three.starts_with("\xE2\x82") && (three[2] & 0xE0) == 0xA0;
    if (inBlock || isCurrencyCode(three)) longest = three;
    for (std::string_view signs = kCurrencySigns; !inBlock && !signs.empty();) {
      const std::string_view sign = takeUntil(signs, " ");
      if (sign.size() > longest.size() && (atEnd ? rest.ends_with(sign) : rest.starts_with(sign)))
        longest = sign;
    }
    take(longest, atEnd);
  }

  void takeSigns() {
    if (rest.ends_with(')') && take("(", false) && take(")", true)) ++negatives;
    if (take("-", false) || take("−", false)) ++negatives;
    // 5,- is five and no cents.
    const bool whole = rest.ends_with(",-") || rest.ends_with(".-");
    if ((take("-", true) || take("−", true)) && !whole) ++negatives;
    if (take("+", false)) ++positives;
  }

  std::string_view rest;
  int negatives = 0;
  int positives = 0;
};

}  // namespace

bool isCurrencyCode(std::string_view text) {
  if (text.size() != 3 || !isAsciiLetter(text[2]) || !isAsciiLetter(text[0])) return false;
  for (std::size_t at = 0; at < kCurrencyCodes.size(); at += 3) {
    if (kCurrencyCodes[at] == text[0] && kCurrencyCodes.substr(at, 3) == text) return true;
  }
  return false;
}

Value parseAmount(Workspace& workspace, std::string_view text, char decimalMark) {
  workspace.spend(8 + text.size() / 4);
  Trimmings trimmings(text);
  trimmings.takeSigns();
  trimmings.takeCurrency(false);
  trimmings.takeCurrency(true);
  trimmings.takeSigns();
  const std::string_view digits = trimmings.rest;
  if (digits.empty() || trimmings.negatives + trimmings.positives > 1) return {};
  if (!isDigit(digits[0]) && digits[0] != '.' && digits[0] != ',') return {};
  const Value number = parseNumber(workspace, digits, decimalMark);
  return number.isMissing() || trimmings.negatives == 0 ? number : negate(workspace, number);
}

}  // namespace fieldwright
