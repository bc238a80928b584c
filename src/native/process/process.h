// The parts of gyre:native/process.

#pragma once

namespace gyre {

class Module;

void DefineCredentials(Module& module);
void DefineEnvironment(Module& module);
void DefineUsage(Module& module);

}  // namespace gyre
