#include "sim/geometry/thin_wall.h"

#include "base/memory.h"
#include "sim/geometry/plate.h"
#include "sim/geometry/thickening.h"
#include "sim/geometry/thickness.h"
#include "sim/mesh/section.h"

#define CRACK 0.02          // spacings: the widest gap between two faces that still meet
#define PINHOLE 0.1         // spacings: the radius of a hole that is only a flaw
#define NOTABLE_AREA 0.1    // of a wall's, for a sheet whose doubt is told
#define NARROWEST_SHEET 0.5 // spacings
#define LARGE_CAP 0.15      // of a mesh's area

enum { FEWEST_SPOTS = 16 };

typedef struct {
    Wall *wall;
    const Scene *scene;
    Material *material;
    double support;
    Thickening done;
} Job;

static Status thicken_plate(Job *job, const Plate *plate, Report *report) {
    Thickening *done = &job->done;
    const Shape *drawn = &plate->solid->shape;
    Sheet sheet = {.wall = job->wall->source};
    plate_describe(plate, &sheet);
    TRY(side_choose(&done->choice, &sheet, job->material, job->support, report));
    done->growth = job->support - plate->thickness;
    thickening_add_vessel(done, &sheet, &done->choice, job->scene->dimensions);
    if (plate->kind == PLATE_PIPE)
        thickening_add_opening(done,
                               (RimOpening){drawn->from, drawn->inner_radius, done->choice.side});
    if (!done->choice.on_both)
        plate_thicken(plate, done->choice.side, job->support, &job->wall->outer.shape);
    return STATUS_OK;
}

static ClosestPoint nearest_face(const void *mesh, Vec3 point) {
    ClosestPoint closest = {.at = point};
    tree_nearest(mesh, &(Search){.point = point, .reach = INFINITY}, &closest);
    return closest;
}

static Seams seams_of(const Scene *scene) {
    return (Seams){CRACK * scene->spacing, scene->dimensions == 2};
}

// Whatever this returns, mesh_free releases `front`, which the sheet borrows.
static Status describe_sheet(const Job *job, const MeshSheets *sheets, const MeshSheet *own,
                             Mesh *front, Sheet *sheet, Report *report) {
    const Mesh *whole = sheets->mesh;
    Mesh rims = {0};
    TRY(mesh_from_faces(front, whole, own->faces[0], own->count[0], report));
    const Status status = rims_find(&rims, front, seams_of(job->scene), report);
    *sheet = (Sheet){.wall = job->wall->source,
                     .surface_point_count = (size_t)fmax(
                         FEWEST_SPOTS, MOST_SHEET_POINTS * sqrt(own->area / sheets->area)),
                     .thickness = own->thickness,
                     .has_rim = rims.face_count > 0,
                     .nearest = nearest_face,
                     .context = front};
    submesh_free(&rims);
    mesh_sample_surface(front, sheet->surface_points, sheet->surface_point_count);
    FOR_EACH (sample, sheet->surface_points,
              job->scene->dimensions == 2 ? sheet->surface_point_count : 0)
        sample->at.z = 0;
    if (sheets->count > 1)
        sheet->to_middle = vec3_sub(box_center(whole->bounds), box_center(front->nodes[0].box));
    return status;
}

// Chooses a sheet's side, and adds that to the lining. `both` tallies the area without a side.
static Status line_sheet(Job *job, const MeshSheets *sheets, const MeshSheet *own, bool is_largest,
                         double *both, Report *report) {
    Thickening *done = &job->done;
    Mesh front = {0};
    Sheet sheet;
    SideChoice choice = {0};
    Status status = describe_sheet(job, sheets, own, &front, &sheet, report);
    if (status == STATUS_OK)
        status = side_choose(&choice, &sheet, job->material, job->support, report);
    const bool is_notable = own->area > NOTABLE_AREA * sheets->area;
    const bool is_doubtful =
        done->choice.is_doubtful || (choice.is_doubtful && (is_notable || is_largest));
    if (is_largest) {
        done->choice = choice;
        done->growth = done->thickness - own->thickness;
    }
    done->choice.is_doubtful = is_doubtful;
    *both += choice.on_both ? own->area : 0;
    if (status == STATUS_OK && (is_notable || is_largest))
        thickening_add_vessel(done, &sheet, &choice, job->scene->dimensions);
    mesh_free(&front);
    TRY(status);
    const int kept = choice.side < 0;
    return lining_add_sheet(&job->wall->lined->lining, own->faces[kept], own->count[kept],
                            sheets->count > 1 && choice.inside == 0, report);
}

static Status measure_openings(Job *job, Report *report) {
    Openings openings = {0};
    const Status status =
        openings_find(&openings, &job->wall->lined->lining.surface, seams_of(job->scene), report);
    const double drawn_thickness = job->done.thickness - job->done.growth;
    FOR_EACH (opening, openings.of, openings.count) {
        opening->radius -= drawn_thickness * fmax(opening->facing, 0);
        if (opening->radius > PINHOLE * job->scene->spacing)
            thickening_add_opening(&job->done, *opening);
    }
    free(openings.of);
    return status;
}

// The outline of a polygon, as a mesh in 2-D.
static Status mesh_from_polygon(Mesh *mesh, const Solid *polygon, Report *report) {
    const Shape *shape = &polygon->shape;
    const double height = vec3_length(box_size(polygon->kind->bounds(polygon)));
    Triangles sides = {0};
    Status status = STATUS_OK;
    for (size_t k = 0; k < shape->point_count && status == STATUS_OK; k++)
        status = section_add_segment(&sides, shape->points[k],
                                     shape->points[(k + 1) % shape->point_count], height, report);
    if (status == STATUS_OK)
        status = mesh_from_triangles_in(mesh, &sides, (MeshUse){2, true, 0}, PLANE_XY, report);
    free(sides.of);
    return status;
}

// Leaves the wall without a lining if it is to be thickened about its middle.
static Status line_wall(Job *job, Report *report) {
    Wall *wall = job->wall;
    const Scene *scene = job->scene;
    Thickening *done = &job->done;
    TRY(NEW(wall->lined, 1, report));
    MeshSheets *sheets = &wall->lined->sheets;
    const Mesh *mesh = wall->outer.shape.mesh ? wall->outer.shape.mesh : &wall->lined->outline;
    if (!wall->outer.shape.mesh)
        TRY(mesh_from_polygon(&wall->lined->outline, &wall->outer, report));
    TRY(mesh_sheets_find(sheets, mesh, seams_of(scene), job->support, report));
    done->is_sheet = mesh->form == MESH_SHEET;
    done->thin_fraction = sheets->left_area / (sheets->area + sheets->left_area);
    const double length = scene->dimensions == 3 ? vec3_largest(box_size(mesh->bounds)) : 1;
    const bool is_wire = done->is_sheet && mesh->area < NARROWEST_SHEET * scene->spacing * length;
    if (sheets->count == 0 || sheets->area < sheets->left_area || is_wire)
        return STATUS_OK;
    Lining *lining = &wall->lined->lining;
    *lining =
        (Lining){.surface = {.vertices = sheets->mesh->vertices,
                             .vertex_count = sheets->mesh->vertex_count,
                             .bounds = mesh->bounds},
                 .placement = wall->outer.shape.placement,
                 .thickness = wall->hollow ? shell_thickness(scene, job->support) : job->support,
                 .spacing = scene->spacing,
                 .reach = wall->outer.reach,
                 .has_core = !done->is_sheet,
                 .core = wall->outer};
    done->thickness = lining->thickness;
    double both = 0;
    FOR_EACH (sheet, sheets->of, sheets->count)
        TRY(line_sheet(job, sheets, sheet, sheet == sheets->of, &both, report));
    done->choice.on_both = both > (1 - NOTABLE_AREA) * sheets->area;
    TRY(lining_complete(lining, seams_of(scene), scene->dimensions, report));
    done->has_buried_parts = lining->has_buried_parts && !done->choice.on_both;
    done->has_junctions = sheets->has_junctions && !done->choice.on_both;
    if (!done->choice.on_both)
        wall_take_lining(wall);
    return measure_openings(job, report);
}

// A closed mesh is no container, in spite of `hollow`, if no material is in it and it is either a
// thin vessel or a hill whose missing bottom has been capped.
static Status reconsider_hollow(Job *job, Report *report) {
    Wall *wall = job->wall;
    const Mesh *mesh = wall->outer.shape.mesh;
    const int given = wall->source->material_side;
    const bool is_hill = mesh->capped_area > LARGE_CAP * mesh->area;
    if (is_hill ? given == SIDE_INSIDE
                : solid_thinness(&wall->outer, job->support).fraction < MOSTLY)
        return STATUS_OK;
    TRY(material_survey(job->material, report));
    const Pose start = motion_pose(&wall->source->motion, 0);
    FOR_EACH (sample, job->material->samples,
              given == SIDE_AUTOMATIC ? job->material->sample_count : 0)
        if (solid_distance(&wall->outer, pose_undo(&start, *sample)) < 0)
            return STATUS_OK;
    wall->hollow = false;
    if (given == SIDE_AUTOMATIC)
        remark(report,
               "%s:%d: [wall %s] has no material in it, so it is taken as a solid in spite of "
               "'hollow'%s",
               job->scene->path, wall->source->line, wall->source->name,
               is_hill ? "; for a container, set material_side = inside" : "");
    return STATUS_OK;
}

static Status thicken(Job *job, Report *report) {
    Wall *wall = job->wall;
    const Scene *scene = job->scene;
    const Solid drawn = wall->outer;
    const bool is_sheet = drawn.shape.mesh && drawn.shape.mesh->form == MESH_SHEET;
    const bool has_sides = !scene->has_early_geometry && drawn.shape.kind != SHAPE_POINTS;
    if (has_sides && wall->hollow && drawn.shape.mesh && !is_sheet)
        TRY(reconsider_hollow(job, report));
    if (wall->hollow && !(has_sides && is_sheet)) {
        wall_make_shell(wall, shell_thickness(scene, job->support));
        return STATUS_OK;
    }
    Solid middle = drawn;
    if (!drawn.kind->thicken(&middle, job->support))
        return STATUS_OK;
    Plate plate;
    if (has_sides && drawn.kind->spread)
        TRY(line_wall(job, report));
    else if (has_sides && plate_find(&plate, &drawn, job->support))
        TRY(thicken_plate(job, &plate, report));
    if (job->done.choice.side == 0 || job->done.choice.on_both) {
        wall->outer = middle;
        wall->hollow = false;
    } else if (!wall->lining) { // A short pipe is also lengthened.
        drawn.kind->thicken(&wall->outer, job->support);
    }
    if (job->done.choice.side != 0)
        thickening_remark(&job->done, scene, wall->source, report);
    else
        remark(report,
               "%s:%d: [wall %s] is too thin to hold at this spacing, and was thickened to %.4g m "
               "about its middle, which narrows any gap in it or beside it",
               scene->path, wall->source->line, wall->source->name, job->support);
    return STATUS_OK;
}

Status wall_from_scene(Wall *wall, const SceneWall *source, Material *material, double support,
                       Report *report) {
    const Scene *scene = material->scene;
    *wall = (Wall){.source = source, .hollow = source->hollow};
    if (source->shape.mesh)
        TRY(octree_build(&wall->octree, source->shape.mesh, scene->dimensions, scene->spacing,
                         report));
    wall->outer = solid_from_shape(&source->shape, scene, &wall->octree);
    wall->outer.reach = support + 2 * scene->spacing;
    Job job = {wall, scene, material, support, {.thickness = support}};
    const Status status = thicken(&job, report);
    wall_complete(wall);
    return status;
}
