#include "removal.h"
#include "tables.h"
