// The parts of gyre:native/fs, each in the file named for it.

#pragma once

#include "src/engine/binding.h"

namespace gyre::fs {

void DefineCallPlaces(Module& module);
void DefineContent(Module& module);
void DefineFolders(Module& module);
void DefineMetadata(Module& module);
void DefineNames(Module& module);
void DefineWatch(Module& module);

}  // namespace gyre::fs
