// Numbers as short text that reads back exactly, with a decimal point in every locale.
#ifndef SPUME_OUTPUT_NUMBER_H
#define SPUME_OUTPUT_NUMBER_H

enum { NUMBER_SIZE = 40 };

// Each gives the value rounded to the fewest digits that lose nothing, and returns `text`.
const char *number_from_double(char text[NUMBER_SIZE], double value);
const char *number_from_float(char text[NUMBER_SIZE], float value);

#endif
