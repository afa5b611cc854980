// Runs the first release's test of the basic functions against today's header, whose guard shuts out the old one.

#include "tscript.h"

#include "../released/interface.c"
