#define _GNU_SOURCE // NOLINT: the C library's own name, for memmem
#include "sim/input/formats.h"

#include "output/vtu.h"

#include <string.h>
#include <strings.h>

enum { HEAD_BYTES = 4096 };

struct Remedy {
    const char *text;
    unsigned gives; // the contents that it leads to
};

static const Remedy as_csv = {"save the sheet as CSV",
                              CONTENT_TABLE | CONTENT_POINTS | CONTENT_RASTER};
static const Remedy as_stl = {"export it from the CAD program as STL", CONTENT_SURFACE};
static const Remedy as_vtk = {"ParaView can save it as legacy VTK (.vtk)",
                              CONTENT_POINTS | CONTENT_SURFACE};
static const Remedy as_mesh = {"if it has faces, use shape = mesh", CONTENT_POINTS};
static const Remedy as_tiff = {
    "GDAL or QGIS can convert it, as with gdal_translate FILE ground.tif", CONTENT_RASTER};
static const Remedy as_terrain = {"if it holds heights, use shape = terrain",
                                  CONTENT_POINTS | CONTENT_SURFACE};
static const Remedy as_text = {"save it as plain text", ~0U};
static const Remedy unpack = {"unpack it first", ~0U};
static const Remedy fetch = {"fetch the file with git lfs pull", ~0U};

#define ZIP "PK\3\4"
#define OLE "\xd0\xcf\x11\xe0"

// The first row that fits names the format. It fits if all that it gives is found.
static const struct {
    const char *start, *within, *extension;
    Format format;
} known[] = {
    {"# vtk DataFile", .format = {FORMAT_VTK, "legacy VTK", CONTENT_POINTS | CONTENT_SURFACE}},
    {"# vtk", "POINTS ", .format = {FORMAT_VTK, "legacy VTK", CONTENT_POINTS | CONTENT_SURFACE}},
    {VTU_START, .format = {FORMAT_VTK, "a compressed frame", CONTENT_POINTS, &as_vtk}},
    {"ply", "format ", .format = {FORMAT_PLY, "a PLY mesh", CONTENT_SURFACE, &as_mesh}},
    {"solid", "facet", .format = {.name = "an STL mesh", CONTENT_SURFACE, &as_mesh}},
    {ZIP, "xl/", .format = {.name = "an Excel workbook (xlsx)", .remedy = &as_csv}},
    {ZIP, .extension = ".xlsx", {.name = "an Excel workbook (xlsx)", .remedy = &as_csv}},
    {OLE, .extension = ".xls", {.name = "an Excel workbook (xls)", .remedy = &as_csv}},
    {ZIP, "opendocument.spreadsheet", .format = {.name = "a spreadsheet (ods)", .remedy = &as_csv}},
    {ZIP, .extension = ".3mf", {.name = "a 3MF model", .remedy = &as_stl}},
    {ZIP, .extension = ".fcstd", {.name = "a FreeCAD model", .remedy = &as_stl}},
    {ZIP, ".npy", .format = {.name = "a NumPy archive (npz)"}},
    {ZIP, .format = {.name = "a ZIP archive, or a document in one (such as xlsx)"}},
    {"\x1f\x8b", .format = {.name = "compressed with gzip", .remedy = &unpack}},
    {"ISO-10303-21", .format = {.name = "a STEP model", .remedy = &as_stl}},
    {.within = "S      1", .format = {.name = "an IGES model", .remedy = &as_stl}},
    {.extension = ".igs", {.name = "an IGES model", .remedy = &as_stl}},
    {.extension = ".iges", {.name = "an IGES model", .remedy = &as_stl}},
    {"**ABCDEFGH", .format = {.name = "a Parasolid model", .remedy = &as_stl}},
    {"3D Geometry File Format", .format = {.name = "a Rhino model (3dm)", .remedy = &as_stl}},
    {.extension = ".sldprt", {.name = "a SolidWorks part", .remedy = &as_stl}},
    {"AC10", .extension = ".dwg", {.name = "an AutoCAD drawing (DWG)", .remedy = &as_stl}},
    {"0", "SECTION", .format = {.name = "a DXF drawing", .remedy = &as_stl}},
    {"<", "UnstructuredGrid", .format = {.name = "XML VTK (vtu)", .remedy = &as_vtk}},
    {"<", "PolyData", .format = {.name = "XML VTK (vtp)", .remedy = &as_vtk}},
    {"<", "<VTKFile", .format = {.name = "XML VTK", .remedy = &as_vtk}},
    {"<", "<VRTDataset", .format = {.name = "a GDAL virtual raster", .remedy = &as_tiff}},
    {"<", "<Xdmf", .format = {.name = "XDMF", .remedy = &as_vtk}},
    {"<", "<COLLADA", .format = {.name = "a COLLADA model (dae)"}},
    {"<", .format = {.name = "XML or a web page"}},
    {"$MeshFormat", .format = {.name = "a Gmsh mesh (msh)"}},
    {"OFF", .extension = ".off", {.name = "an OFF mesh"}},
    {"glTF\2", .format = {.name = "a glTF model"}},
    {"{", .extension = ".gltf", {.name = "a glTF model"}},
    {"Kaydara FBX", .format = {.name = "an FBX model"}},
    {"BLENDER-v", .format = {.name = "a Blender file"}},
    {"LASF", .format = {.name = "a LAS point cloud"}},
    {"\x89HDF", .format = {.name = "HDF5"}},
    {"CDF", .extension = ".nc", {.name = "NetCDF", .remedy = &as_tiff}},
    {"\x93NUMPY", .format = {.name = "a NumPy array (npy)"}},
    {"MATLAB", "MAT-file", .format = {.name = "a MATLAB file (mat)"}},
    {"PAR1", .extension = ".parquet", {.name = "a Parquet table"}},
    {"TDSm", .format = {.name = "a LabVIEW record (TDMS)"}},
    {"#!TDV", .format = {.name = "binary Tecplot (plt)"}},
    {"II*", .format = {FORMAT_TIFF, "a TIFF image", CONTENT_RASTER, &as_terrain}},
    {"II+", .format = {FORMAT_TIFF, "a TIFF image", CONTENT_RASTER, &as_terrain}},
    {"ncols", .format = {.name = "an ESRI ASCII grid", CONTENT_RASTER, &as_terrain}},
    {"north:", .format = {.name = "a GRASS ASCII grid", .remedy = &as_tiff}},
    {"DSAA", .format = {.name = "a Surfer grid", .remedy = &as_tiff}},
    {"EHFA_HEADER_TAG", .format = {.name = "an Erdas Imagine raster", .remedy = &as_tiff}},
    {"SQLite format", .format = {.name = "a GeoPackage or a database", .remedy = &as_tiff}},
    {.extension = ".hgt", {.name = "an SRTM tile", .remedy = &as_tiff}},
    {.extension = ".adf", {.name = "an ESRI binary grid", .remedy = &as_tiff}},
    {.extension = ".flt", {.name = "an ESRI binary grid", .remedy = &as_tiff}},
    {.extension = ".bil", {.name = "an ESRI binary grid", .remedy = &as_tiff}},
    {"\x89PNG", .format = {.name = "a PNG image"}},
    {"%PDF", .format = {.name = "a PDF document"}},
    {"{\\rtf", .format = {.name = "rich text (RTF)", .remedy = &as_text}},
    {"{", "\":", .format = {.name = "JSON"}},
    {"version https://git-lfs", .format = {.name = "a Git LFS pointer", .remedy = &fetch}},
    {.extension = ".stl", {.name = "an STL mesh", CONTENT_SURFACE, &as_mesh}},
    {.extension = ".obj", {.name = "an OBJ mesh", CONTENT_SURFACE, &as_mesh}},
};

Format format_of(const Bytes *bytes) {
    const char *head = bytes->data + (strncmp(bytes->data, "\ufeff", 3) == 0 ? 3 : 0);
    head += strspn(head, " \t\r\n");
    const size_t left = bytes->size - (size_t)(head - bytes->data);
    size_t size = left < HEAD_BYTES ? left : HEAD_BYTES;
    const char *dot = strrchr(bytes->path, '.');
    // A big-endian TIFF has a zero among its first bytes, which the table's texts cannot hold.
    if (left > 3 && (memcmp(head, "MM\0*", 4) == 0 || memcmp(head, "MM\0+", 4) == 0))
        head = "II*", size = 3;
    FOR_EACH (row, known, COUNT_OF(known))
        if ((!row->start || strncasecmp(head, row->start, strlen(row->start)) == 0) &&
            (!row->within || memmem(head, size, row->within, strlen(row->within))) &&
            (!row->extension || (dot && strcasecmp(dot, row->extension) == 0)))
            return row->format;
    return (Format){FORMAT_OTHER};
}

Status format_of_file(Format *format, const InputFile *file, Report *report) {
    char head[HEAD_BYTES + 1] = "";
    const Bytes bytes = {file->path, head, file->size < HEAD_BYTES ? file->size : HEAD_BYTES};
    TRY(input_read(file, 0, head, bytes.size, report));
    *format = format_of(&bytes);
    return STATUS_OK;
}

Status format_explain(Status status, Format format, Content wanted, const char *path,
                      Report *report) {
    if (status != STATUS_INPUT || !format.name || (format.read_for & wanted))
        return status;
    const char *rule = wanted == CONTENT_SURFACE  ? "a mesh must be STL, OBJ, PLY or legacy VTK"
                       : wanted == CONTENT_RASTER ? "a raster must be ESRI ASCII, GeoTIFF or XYZ"
                       : wanted == CONTENT_POINTS
                           ? "points must be CSV or legacy VTK"
                           : "a motion or a curve must be a table in text, such as CSV";
    const bool helps = format.remedy && (format.remedy->gives & wanted);
    return fail(report, STATUS_INPUT, "%s: this is %s, and %s%s%s", path, format.name, rule,
                helps ? "; " : "", helps ? format.remedy->text : "");
}
