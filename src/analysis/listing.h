#include "analysis/completeness.h"
