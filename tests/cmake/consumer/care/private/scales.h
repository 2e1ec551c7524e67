#pragma once

constexpr std::ptrdiff_t kTare = OF_THE_FOLDER + OF_THE_TARGET + OF_THE_FILE + ALSO;
