#include "Toy.h"

#include "slicewise/Main.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<toy::ToyDialect>();
  return slicewise::slicewiseMain(argc, argv, registry);
}
