// The proleptic Gregorian calendar, in 32-bit arithmetic. Days count from 1970-01-01.
#pragma once

#include <cstdint>

namespace fieldwright {

inline constexpr std::int32_t kMsPerSecond = 1000;
inline constexpr std::int32_t kMsPerMinute = 60 * kMsPerSecond;
inline constexpr std::int32_t kMsPerHour = 60 * kMsPerMinute;
inline constexpr std::int32_t kMsPerDay = 24 * kMsPerHour;

/// Times lie within 100 million days of 1970, as JavaScript's do.
inline constexpr std::int64_t kMaxTime = std::int64_t{100'000'000} * kMsPerDay;
/// The arithmetic here holds for years up to this size, which is past kMaxTime.
inline constexpr std::int32_t kMaxYear = 300'000;

constexpr bool isTimeInRange(std::int64_t time) {
  return time >= -kMaxTime && time <= kMaxTime;
}

struct Date {
  std::int32_t year;
  std::int32_t month;
  std::int32_t day;
};

struct DayAndTime {
  std::int32_t days;
  std::int32_t msOfDay;
};

[[gnu::always_inline]] constexpr DayAndTime splitDays(std::int64_t time) {
  // A 64-bit division is slow in wasm. This estimate is off by a day at most.
  auto days = static_cast<std::int32_t>(static_cast<double>(time) * (1.0 / kMsPerDay));
  auto rest = static_cast<std::int32_t>(time - std::int64_t{days} * kMsPerDay);
  for (; rest < 0; rest += kMsPerDay) --days;
  for (; rest >= kMsPerDay; rest -= kMsPerDay) ++days;
  return {days, rest};
}

constexpr bool isLeapYear(std::int32_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

constexpr std::int32_t daysInMonth(std::int32_t year, std::int32_t month) {
  if (month == 2) return isLeapYear(year) ? 29 : 28;
  return 30 + ((month + month / 8) & 1);
}

// Years are counted from a 1 March long ago, so that nothing is negative and a leap day comes last.
inline constexpr std::int32_t kDaysPer400Years = 146'097;
inline constexpr std::int32_t kYearShift = 400'000;
inline constexpr std::int32_t kDayShift = kYearShift / 400 * kDaysPer400Years + 719'468;

constexpr std::int32_t daysFromDate(Date date) {
  const bool early = date.month <= 2;
  const auto year = static_cast<std::uint32_t>(date.year + kYearShift - (early ? 1 : 0));
  const auto month = static_cast<std::uint32_t>(date.month + (early ? 9 : -3));
  const std::uint32_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5;
  return static_cast<std::int32_t>(days) + date.day - 1 - kDayShift;
}

[[gnu::always_inline]] constexpr Date dateFromDays(std::int32_t days) {
  const std::uint32_t quarterDays = 4 * static_cast<std::uint32_t>(days + kDayShift) + 3;
  const std::uint32_t ofCentury = quarterDays % kDaysPer400Years | 3;
  const std::uint32_t year = quarterDays / kDaysPer400Years * 100 + ofCentury / 1461;
  const std::uint32_t ofYear = ofCentury % 1461 / 4;
  const std::uint32_t month = (5 * ofYear + 2) / 153;
  const bool early = month >= 10;
  return {static_cast<std::int32_t>(year) - kYearShift + (early ? 1 : 0),
          static_cast<std::int32_t>(month) + (early ? -9 : 3),
          static_cast<std::int32_t>(ofYear - (153 * month + 2) / 5) + 1};
}

/// From 1 for Monday to 7 for Sunday.
constexpr std::int32_t weekdayOf(std::int32_t days) {
  return (days % 7 + 10) % 7 + 1;
}

/// The Monday of ISO week 1.
constexpr std::int32_t startOfWeekYear(std::int32_t year) {
  const std::int32_t fourth = daysFromDate({year, 1, 4});
  return fourth - weekdayOf(fourth) + 1;
}

/// The year that the day's ISO week belongs to, which is that of its Thursday.
constexpr std::int32_t weekYearOf(std::int32_t days) {
  return dateFromDays(days - weekdayOf(days) + 4).year;
}

/// Two digits stand for a year from 1950 to 2049.
constexpr std::int32_t yearOfTwoDigits(std::int32_t digits) {
  return digits + (digits < 50 ? 2000 : 1900);
}

}  // namespace fieldwright
