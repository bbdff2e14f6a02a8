#pragma once

#include "brisk/dynamics.h"
#include "brisk/forces.h"
#include "brisk/neighbours.h"
