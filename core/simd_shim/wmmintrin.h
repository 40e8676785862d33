// Emscripten has no carry-less multiplication header; x86intrin.h supplies the one operation in use.
#pragma once

#include "x86intrin.h"
