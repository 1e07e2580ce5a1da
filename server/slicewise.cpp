#include "slicewise/Main.h"

int main(int argc, char **argv) { return slicewise::slicewiseMain(argc, argv); }
