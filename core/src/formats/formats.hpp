// Every input and output format.
#pragma once

#include "plan/planner.hpp"

namespace fieldwright {

extern const InputSpec kJsonInput;
extern const InputSpec kNdjsonInput;
extern const InputSpec kXmlInput;
extern const InputSpec kCsvInput;
extern const InputSpec kTextInput;
extern const InputSpec kXlsxInput;

extern const OutputSpec kNdjsonOutput;
extern const OutputSpec kJsonOutput;
extern const OutputSpec kXmlOutput;
extern const OutputSpec kCsvOutput;
extern const OutputSpec kTextOutput;
extern const OutputSpec kSourceOutput;

}  // namespace fieldwright
