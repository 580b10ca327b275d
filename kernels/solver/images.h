// Copies of particles within a set, and the images in mirrors that are such copies.
#ifndef SPUME_KERNELS_SOLVER_IMAGES_H
#define SPUME_KERNELS_SOLVER_IMAGES_H

#include "kernels/solver/engine.h"

// Makes room for them at the end of the set, and gives them those places.
Status engine_append_copies(Engine *engine, SetId set, Copies *copies, Report *report);
// Each is reflected in the mirrors of its place's IMAGE. `groups` may be NULL.
Status engine_copy_particles(Engine *engine, SetId set, const Copies *copies, FieldSet fields,
                             uint32_t *groups, Report *report);

// m from a mirror, within which an anchor has an image.
double engine_image_reach(const Engine *engine, SetId set);
// Before a sort. They have their groups, until those are marked.
Status engine_add_images(Engine *engine, SetId set, bool by_listed_groups, Report *report);
// Sets their words in an array of the set's to GROUP_ABSENT.
Status engine_mark_images(Engine *engine, SetId set, void *words, Report *report);
// After a stage, and after the halos have got what it wrote.
Status engine_update_images(Engine *engine, const Stage *stage, Report *report);
// Between these two, they count as particles, with all their fields.
Status engine_show_images(Engine *engine, Report *report);
Status engine_hide_images(Engine *engine, Report *report);

#endif
