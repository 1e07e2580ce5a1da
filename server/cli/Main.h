#pragma once

namespace slicewise {

/// The whole program. Returns its exit status.
int slicewiseMain(int argc, char **argv);

} // namespace slicewise
