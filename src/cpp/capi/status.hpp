// Turns exceptions into status codes, so that none crosses into C.
#pragma once

#include <stdexcept>
#include <string>

#include "hwfast.h"

namespace hwfast::capi {

struct Failure : std::runtime_error {
  Failure(hwfast_status code, const std::string& message)
      : std::runtime_error(message), status(code) {}

  hwfast_status status;
};

// Records the message of the exception being handled, and gives its status.
hwfast_status report_exception() noexcept;

template <class Work>
hwfast_status guarded(Work work) noexcept {
  try {
    work();
    return HWFAST_OK;
  } catch (...) {
    return report_exception();
  }
}

}  // namespace hwfast::capi
