#include "capi/status.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace hwfast::capi {
namespace {

// Of a fixed size, so that a lack of memory can be reported too.
thread_local std::array<char, 256> last_error{};

hwfast_status report(hwfast_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

}  // namespace

hwfast_status report_exception() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return report(failure.status, failure.what());
  } catch (const std::invalid_argument& error) {
    return report(HWFAST_INVALID_ARGUMENT, error.what());
  } catch (const std::domain_error& error) {
    return report(HWFAST_INVALID_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return report(HWFAST_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return report(HWFAST_INTERNAL_ERROR, error.what());
  }
}

}  // namespace hwfast::capi

int32_t hwfast_version() { return HWFAST_VERSION; }

const char* hwfast_last_error() { return hwfast::capi::last_error.data(); }
