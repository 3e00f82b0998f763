// Finds what was drawn, painted, stamped or photographed, and not written.
//
// Ink that lies in lines is writing. The rest falls into regions, and a region goes if much of it
// is unlike that writing, or unlike any. So a lone word stays, though it makes no line.
#pragma once

#include "handwriting/cleaning/ink_component.hpp"

namespace hwfast::cleaning {

// Tells whether they were most of the page, which may lie any way up.
bool drop_pictures(const InkComponents& page);

}  // namespace hwfast::cleaning
