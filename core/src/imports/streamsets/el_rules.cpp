#include "imports/streamsets/el_rules.hpp"

namespace fieldwright {
namespace {

constexpr const char* kValues = "AM0TSBIWLCDKRNFEGH";

constexpr Coercion kCoercions[] = {
    // Capitals take only what is known to be of a sort.
    {'I', "ICK"},
    {'W', "ICKW"},
    {'D', "DR"},
    {'N', "ICKWLDRNE"},
    {'S', "TS"},
    {'G', "GH"},
    {'F', "FE"},
    // Any value; with `v`, one that is written, and so must not be missing.
    {'a', kValues},
    {'v', "K", "compatToLong(_1)"},
    {'v', "MF", "_1 ?? null"},
    {'v', kValues},
    // Text; with `j`, for `&`.
    {'t', "T"},
    {'t', "S0", "_1 ?? ''"},
    {'t', "ICKWLB", "text(_1)"},
    {'t', "DRNEGH", "compatText(_1)"},
    {'t', kValues, "compatText(_1 ?? '')"},
    {'j', "TS0ICKWLB"},
    {'j', kValues, "compatText(_1)"},
    {'b', "B"},
    {'b', kValues, "compatToBoolean(_1)"},
    {'i', "ICKWL"},
    {'i', kValues, "compatToLong(_1)"},
    // A double; with `n`, a number that another double will spread to.
    {'r', "R"},
    {'r', "ICKWLDNE", "float(_1)"},
    {'r', kValues, "compatToDouble(_1)"},
    {'n', "ICKWLDRNE"},
    {'n', kValues, "compatToDouble(_1)"},
    // For `math:`, where null stays null.
    {'m', "ICKWLDRNE"},
    {'m', kValues, "compatToNumber(_1)"},
};

constexpr Rule kRules[] = {
    {"+ - *", "II", 'W', "_1 ~ _2"},
    {"+ -", "WI", 'L', "_1 ~ _2"},
    {"+ -", "IW", 'L', "_1 ~ _2"},
    {"%", "WW", 'W', "_1 % _2"},
    {"+ - * % /", "nR", 'R', "_1 ~ _2"},
    {"+ - * %", "rD", 'R', "_1 ~ _2"},
    {"+ - * %", "Dn", 'R', "float(_1) ~ _2"},
    {"+ - * %", "aa", 'N', "compatCalculate(_1, '~', _2)"},
    {"/", "rn", 'R', "_1 / _2"},
    {"-", "I", 'C', "-_1"},
    {"-", "R", 'R', "-_1"},
    {"-", "a", 'N', "compatNegate(_1)"},
    {"==", "F0", 'B', "not exists(_1)"},
    {"!=", "F0", 'B', "exists(_1)"},
    {"== !=", "a0", 'B', "_1 ~ _2"},
    {"== !=", "0a", 'B', "_1 ~ _2"},
    {"== !=", "BB", 'B', "_1 ~ _2"},
    {"== != < >", "SS", 'B', "_1 ~ _2"},
    {"<= >=", "ST", 'B', "_1 ~ _2"},
    {"== != < > <= >=", "NN", 'B', "_1 ~ _2"},
    {"== != < > <= >=", "aa", 'B', "compatCompare(_1, '~', _2)"},
    {"and or", "bb", 'B', "_1 ~ _2"},
    {"not", "b", 'B', "not _1"},
    {"empty", "F", 'B', "not exists(_1)"},
    {"empty", "a", 'B', "isEmpty(_1)"},
    {"?:", "bTT", 'T', "if(_1, _2, _3)"},
    {"?:", "bBB", 'B', "if(_1, _2, _3)"},
    {"?:", "bFF", 'F', "if(_1, _2, _3)"},
    {"?:", "bvv", 'A', "if(_1, _2, _3)"},
    {"[]", "Ut", 'S', "compatAttribute(_1, _2)"},
    {"[]", "Gi", 'F', "_1[_2]"},
    {"[]", "aa", 'F', "_1[_2]"},
    {".value", "E", 'N', "_1"},
    {".value", "F", 'M', "_1"},
    {".type", "F", 'S', "compatType(_1)"},
    {".attributes", "F", 'U', "_1"},

    {"f:value", "", 'A', "$value"},
    {"f:name", "", 'T', "$name"},
    {"f:path", "", 'T', "compatPathText($path)"},
    {"f:parentPath", "", 'T', "compatPathText($path, 1)"},
    {"f:index", "", 'I', "if(type($container) == 'list', $path[-1], -1)"},
    {"f:type", "", 'T', "compatType($value)"},
    {"f:attribute", "t", 'S', "compatAttribute($value, _1)"},
    {"f:parent", "", 'F', "$container"},
    {"f:getSiblingWithName", "t", 'F', "$container[_1]"},
    {"f:hasSiblingWithName", "t", 'B', "exists($container[_1])"},
    {"f:hasSiblingWithValue", "tT", 'B', "$container[_1] == _2"},
    {"f:hasSiblingWithValue", "tN", 'B', "$container[_1] == _2"},
    {"f:hasSiblingWithValue", "ta", 'B', "_2 != null and $container[_1] == _2"},

    // The path that these take has become the field that it leads to.
    {"record:value", "F", 'M', "_1"},
    {"record:type", "F", 'S', "compatType(_1)"},
    {"record:exists", "F", 'B', "exists(_1)"},
    {"record:valueOrDefault", "Fv", 'A', "_1 ?? _2"},
    {"record:fieldAttribute", "Ft", 'S', "compatAttribute(_1, _2)"},
    {"record:fieldAttributeOrDefault", "Ftt", 'T', "compatAttribute(_1, _2) ?? _3"},

    {"str:toUpper", "t", 'T', "upper(_1)"},
    {"str:toLower", "t", 'T', "lower(_1)"},
    {"str:trim", "t", 'T', "compatTrim(_1)"},
    {"str:length", "t", 'I', "compatLength(_1)"},
    {"str:indexOf", "tt", 'I', "compatIndexOf(_1, _2)"},
    {"str:lastIndexOf", "tt", 'I', "compatLastIndexOf(_1, _2)"},
    {"str:contains str:startsWith str:endsWith", "tt", 'B', "~(_1, _2)"},
    {"str:isNullOrEmpty", "t", 'B', "_1 == ''"},
    {"str:concat", "jj", 'T', "_1 & _2"},
    {"str:substring", "tii", 'T', "compatSlice(_1, _2, _3)"},
    {"str:truncate", "ti", 'T', "compatSlice(_1, 0, _2)"},
    {"str:replace", "ttt", 'T', "replace(_1, _2, _3)"},
    {"str:replaceAll", "ttt", 'T', "replaceRegex(_1, _2, _3)"},
    {"str:matches", "tt", 'B', "compatMatches(_1, _2)"},
    {"str:regExCapture", "tti", 'S', "compatCapture(_1, _2, _3)"},
    {"str:split", "tt", 'A', "filter(map(split(_1, _2), part => trim(part)), part => part != '')"},
    {"str:splitKV", "ttt", 'A', "compatPairs(_1, _2, _3)"},

    {"list:join", "at", 'T', "join(map(_1 ?? [], item => compatText(item ?? 'null')), _2)"},
    {"list:joinSkipNulls", "at", 'T', "join(map(_1 ?? [], item => compatText(item)), _2)"},
    {"length", "G", 'C', "count(_1)"},
    {"length size", "a", 'I', "compatSize(_1)"},
    {"isEmptyList isEmptyMap", "a", 'B', "compatSize(_1) <= 0"},
    {"emptyList", "", 'A', "[]"},
    {"emptyMap", "", 'A', "{}"},

    {"math:abs", "I", 'C', "abs(_1)"},
    {"math:floor math:ceil", "N", 'R', "float(~(_1))"},
    {"math:round", "N", 'L', "compatMath('round', _1)"},
    {"math:abs", "N", 'N', "compatMath('abs', _1)"},
    {"math:abs math:floor math:ceil math:round", "m", 'M', "compatMath('~', _1)"},
    {"math:min math:max", "II", 'I', "~([_1, _2])"},
    {"math:min math:max", "DD", 'R', "float(~([_1, _2]))"},
    {"math:min math:max", "mm", 'M', "compatMath('~', _1, _2)"},

    {"sum min max", "H", 'E', "~(_1)"},
    {"sum min max", "a", 'E', "~(compatNumbers(_1))"},
    {"previousPath", "", 'P', "null"},
    {"fieldByPreviousPath", "", 'Q', "null"},
    {"map", "GP", 'A', "map($paths, path => compatPathText(path))"},
    {"map", "GQ", 'A', "map($values, (value, i) => fromEntries([[compatPathText($paths[i]), value]]))"},
    {"asFields", "a", 'A', "_1"},
};

}  // namespace

const RuleBook kElRules{kCoercions, kRules};

}  // namespace fieldwright
