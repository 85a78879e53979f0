/* An input with millions of values may still be tried in full. If the script only ever compares it
 * with constants, all the values between two of those act alike, and one can stand for them.
 */
#ifndef BK_CHECK_MODEL_INPUT_CLASSES_H
#define BK_CHECK_MODEL_INPUT_CLASSES_H

#include "check/model/host_model.h"
#include "check/model/slice.h"

/** By id: for such an `int` or `num` input, a value of each class, with the one nearest zero first.
 * Empty for anything else. `reachable` is as for bk_slice_code. */
bk_numbers *bk_find_input_classes(bk_region *region, const bk_code_facts *code,
                                  const bk_host_model *host, const bk_slice *slice,
                                  const bool *reachable);

#endif
