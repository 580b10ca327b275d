#define _DEFAULT_SOURCE // NOLINT: the C library's own name, for realpath
#include "sim/render/view_script.h"

#include "output/file.h"
#include "sim/render/colouring.h"
#include "sim/scene/series.h"

#include <stdlib.h>

// clang-format off
static const char *const LINES[] = {
    "# For each kind of matter, the first of these that varies gives the colours.",
    "FIELDS = {",
    "    'fluid': ['temperature', 'velocity', 'pressure'],",
    "    'solid': ['plastic_strain', 'von_mises', 'velocity', 'pressure'],",
    "    'soil': ['velocity', 'plastic_strain', 'pressure'],",
    "    'rigid': [],",
    "}",
    "UNITS = {'velocity': ' (m/s)', 'pressure': ' (Pa)', 'von_mises': ' (Pa)', 'temperature': ' (K)'}",
    "INK = [0.15, 0.17, 0.2]",
    "FLAT = SCENE['dimensions'] == 2",
    "TOWARD = [0, 0, 1] if FLAT else [0.48, -0.76, 0.44]",
    "",
    "",
    "def find_folder():",
    "    # `paraview --script` does not set __file__, so its command line is asked.",
    "    scripts = [globals().get('__file__', '')]",
    "    if os.path.exists('/proc/self/cmdline'):",
    "        with open('/proc/self/cmdline', 'rb') as line:",
    "            words = [os.fsdecode(word) for word in line.read().split(b'\\0')]",
    "        scripts += [w.split('=', 1)[-1] if w.startswith('--') else w for w in words]",
    "    folders = [os.path.dirname(os.path.realpath(s)) for s in scripts if s.endswith('.py')]",
    "    for folder in [*folders, os.fsdecode(WRITTEN_IN), os.getcwd()]:",
    "        for name in (f'particles.{CLOUD}.series', 'totals.csv'):",
    "            if os.path.exists(os.path.join(folder, name)):",
    "                return folder",
    "    raise RuntimeError('Keep view.py in the output folder of its run.')",
    "",
    "",
    "def plain_path(folder):",
    "    # ParaView splits a path at a backslash, and takes only UTF-8.",
    "    if '\\\\' not in folder and os.fsencode(folder).decode(errors='replace') == folder:",
    "        return folder",
    "    link = os.path.join(tempfile.mkdtemp(prefix='spume-'), 'run')",
    "    os.symlink(folder, link)",
    "    atexit.register(shutil.rmtree, os.path.dirname(link))",
    "    return link",
    "",
    "",
    "def open_first(name, *files):",
    "    for path in (os.path.join(FOLDER, file) for file in files):",
    "        if os.path.exists(path):",
    "            if '.vtu' in os.path.basename(path):",
    "                source = simple.XMLUnstructuredGridReader(registrationName=name, FileName=[path])",
    "            else:",
    "                source = simple.LegacyVTKReader(registrationName=name, FileNames=[path])",
    "            source.UpdatePipeline()",
    "            return source",
    "    return None",
    "",
    "",
    "def whole(source):",
"    for axis, at in SCENE.get('mirrors', {}).items() if source else ():",
"        source = simple.Reflect(registrationName='mirrored in ' + axis, Input=source)",
"        if 'Plane' in source.ListProperties():  # before ParaView 6",
"            source.Plane, source.Center = axis.upper(), at",
"        else:",
"            source.PlaneMode = 'Interactive'",
"            source.ReflectionPlane.Normal = [float(axis == a) for a in 'xyz']",
"            source.ReflectionPlane.Origin = [at] * 3",
"        source.UpdatePipeline()",
"    return source",
"",
"",
"def where(source, name, conditions):",
    "    marked = simple.Calculator(registrationName=name + ' (marked)', Input=source)",
    "    marked.ResultArrayName, marked.Function = 'shown', ' + '.join(conditions)",
    "    kept = simple.Threshold(registrationName=name, Input=marked, Scalars=['POINTS', 'shown'])",
    "    if 'ThresholdRange' in kept.ListProperties():  # before ParaView 5.10",
    "        kept.ThresholdRange = [0.5, 9]",
    "    else:",
    "        kept.LowerThreshold, kept.UpperThreshold = 0.5, 9",
    "    return kept",
    "",
    "",
    "def is_one_of(array, items, kind):",
    "    numbers = [n for n, item in enumerate(items) if item['kind'] == kind]",
    "    return [f'if(abs({array} - {n}) < 0.5, 1, 0)' for n in numbers]",
    "",
    "",
    "def show_spheres(source, colour):",
    "    display = simple.Show(source, VIEW)",
    "    display.SetRepresentationType('Point Gaussian')",
    "    display.ShaderPreset = 'Sphere'",
    "    display.GaussianRadius = SCENE['spacing'] / 2",
    "    display.ColorArrayName = ['POINTS', '']",
    "    display.DiffuseColor = display.AmbientColor = [part / 255 for part in colour]",
    "    display.Ambient, display.Diffuse = 0.35, 0.7",
    "    return display",
    "",
    "",
    "def choose_field(source, names):",
    "    spans = {}",
    "    for time in TIMES[:: max(len(TIMES) // 4, 1)] + TIMES[-1:]:",
    "        source.UpdatePipeline(time)",
    "        for name in set(names) & set(source.PointData.keys()):",
    "            array = source.PointData[name]",
    "            ends = array.GetRange(-1 if array.GetNumberOfComponents() > 1 else 0)",
    "            spans.setdefault(name, []).extend(ends if ends[0] <= ends[1] else [])",
    "    for name in names:",
    "        ends = spans.get(name) or [0]",
    "        low, high = min(ends) if name in ('pressure', 'temperature') else 0, max(ends)",
    "        if high - low > (0.01 if name == 'plastic_strain' else 0):",
    "            return name, low, high",
    "    return None, 0, 0",
    "",
    "",
    "def show_smooth(source, colour):",
    "    display = simple.Show(source, VIEW)",
    "    display.SetRepresentationType('Surface')",
    "    display.ColorArrayName = ['POINTS', '']",
    "    display.DiffuseColor = display.AmbientColor = [part / 255 for part in colour]",
    "    display.Ambient, display.Diffuse, display.Specular = 0.25, 0.8, 0 if FLAT else 0.3",
    "    return display",
    "",
    "",
    "def show_matter(source, kind, place, show):",
    "    display = show(source, RAMPS[kind][2])",
    "    if kind == 'soil' and show is show_spheres:  # It is to cover the water in its pores.",
    "        display.GaussianRadius *= 1.15",
    "    name, low, high = choose_field(source, FIELDS[kind])",
    "    if not name:",
    "        return",
    "    simple.ColorBy(display, ('POINTS', name), separate=True)",
    "    colours, points = display.LookupTable, []",
    "    for stop, colour in enumerate(RAMPS[kind]):",
    "        points += [low + (high - low) * stop / (len(RAMPS[kind]) - 1)]",
    "        points += [part / 255 for part in colour]",
    "    colours.ColorSpace, colours.RGBPoints = 'RGB', points",
    "    colours.AutomaticRescaleRangeMode = 'Never'",
    "    display.SetScalarBarVisibility(VIEW, True)",
    "    bar = simple.GetScalarBar(colours, VIEW)",
    "    title = name.replace('velocity', 'speed') + UNITS.get(name, '')",
    "    bar.Title, bar.ComponentTitle = f'{kind}: {title}', ''",
    "    bar.TitleColor, bar.LabelColor, bar.RangeLabelFormat = INK, INK, '%.3g'",
    "    bar.AutoOrient, bar.Orientation = 0, 'Horizontal'",
    "    bar.WindowLocation = bar.GetProperty('WindowLocation').Available[0]  # any location",
    "    bar.Position, bar.ScalarBarLength = [0.14 + 0.29 * place, 0.03], 0.23",
    "",
    "",
    "def show_figure(name, colour):",
    "    source = open_first(name, f'{name}.{CLOUD}.series') if name in FIGURES else None",
    "    if source:",
    "        display = simple.Show(whole(source), VIEW)",
    "        display.ColorArrayName, display.LineWidth = ['POINTS', ''], 2",
    "        display.DiffuseColor = display.AmbientColor = colour",
    "    return source",
    "",
    "",
    "def show_bodies(source, hidden, show):",
    "    bodies = [{'kind': ''} if n in hidden else b for n, b in enumerate(SCENE['bodies'])]",
    "    kinds = [kind for kind in FIELDS if is_one_of('body', bodies, kind)]",
    "    is_whole = len(kinds) == 1 and all(b['kind'] in kinds for b in bodies)",
    "    if kinds and (is_whole or 'body' not in source.PointData.keys()):",
    "        show_matter(source, kinds[0], 0, show)",
    "        return",
    "    for place, kind in enumerate(kinds):",
    "        show_matter(where(source, kind, is_one_of('body', bodies, kind)), kind, place, show)",
    "",
    "",
    "def open_surface():",
    "    # What `spume surface` has made, if it has done so for every frame.",
    "    path = os.path.join(FOLDER, 'surface.vtk.series')",
    "    if not os.path.exists(path):",
    "        return None",
    "    with open(path, encoding='utf-8') as series:",
    "        made = series.read().count('\"surfaces/surface_')",
    "    return open_first('surface', path) if made >= len(TIMES) else None",
    "",
    "",
    "def show_walls(walls):",
    "    # Of a container, only the inside of the far walls. Show `walls` itself to see all of it.",
    "    if not FLAT and is_one_of('wall', SCENE['walls'], 'hollow'):",
    "        box = walls.GetDataInformation().GetBounds()",
    "        middle = {a: (box[2 * k] + box[2 * k + 1]) / 2 for k, a in enumerate('XYZ')}",
    "        facing = ' + '.join(f'normal_{a} * ({t})' for a, t in zip('XYZ', TOWARD))",
    "        inward = ' + '.join(f'normal_{a} * (({m}) - coords{a})' for a, m in middle.items())",
    "        far = f'if({facing} > 0.25, 1, 0) * if({inward} > 0, 1, 0)'",
    "        filled = is_one_of('wall', SCENE['walls'], 'filled')",
    "        walls = where(walls, 'far walls', [far, *filled])",
    "    show_spheres(walls, (225, 227, 230))",
    "",
    "",
    "FOLDER = plain_path(find_folder())",
    "particles = open_first('particles', f'particles.{CLOUD}.series')",
    "if not particles:",
    "    raise RuntimeError(f'{FOLDER} holds no frames, as yet or with interval = none.')",
    "times = particles.TimestepValues",
    "TIMES = (list(times) if hasattr(times, '__len__') else [times]) or [0.0]",
    "walls = open_first('walls', f'walls.{CLOUD}.series', f'walls.{CLOUD}')",
    "simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()",
    "VIEW = simple.GetActiveViewOrCreate('RenderView')",
    "if 'UseColorPaletteForBackground' in VIEW.ListProperties():",
    "    VIEW.UseColorPaletteForBackground = 0",
    "VIEW.Background, VIEW.OrientationAxesLabelColor = [1, 1, 1], INK",
    "if walls:",
    "    show_walls(whole(walls))",
    "show_figure('lines', [0.92, 0.39, 0.16])",
    "show_figure('porous', [0.35, 0.27, 0.2])",
    "rigid = show_figure('rigid', [part / 255 for part in RAMPS['rigid'][2]])",
    "hidden = WITH_SURFACES if rigid else []",
    "surface = open_surface()",
    "if surface:",
    "    is_rigid = [body['kind'] == 'rigid' for body in SCENE['bodies']]",
    "    show_bodies(surface, [n for n, so in enumerate(is_rigid) if so], show_smooth)",
    "    hidden = hidden + [n for n, so in enumerate(is_rigid) if not so]",
    "show_bodies(whole(particles), hidden, show_spheres)",
    "clock = simple.AnnotateTimeFilter(registrationName='time', Input=particles)",
    "clock.Format = 't = {time:.5g} s' if '{' in clock.Format else 't = %.5g s'",
    "simple.Show(clock, VIEW).Color = INK",
    "simple.SetActiveSource(surface or particles)",
    "VIEW.Update()",
    "VIEW.InteractionMode, VIEW.CameraParallelProjection = ('2D', 1) if FLAT else ('3D', 0)",
    "VIEW.CameraFocalPoint, VIEW.CameraPosition = [0, 0, 0], TOWARD",
    "VIEW.CameraViewUp = [0, 1, 0] if FLAT else [0, 0, 1]",
    "VIEW.ResetCamera()",
};
// clang-format on

// A path may be any bytes.
static void print_bytes(FILE *stream, const char *text) {
    (void)fputs("b'", stream);
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        const bool plain = *next >= ' ' && *next <= '~' && *next != '\'' && *next != '\\';
        (void)fprintf(stream, plain ? "%c" : "\\x%02x", *next);
    }
    (void)fputs("'\n", stream);
}

// Those of the pictures.
static void print_ramps(FILE *stream) {
    (void)fputs("RAMPS = {\n", stream);
    for (Matter matter = 0; matter < MATTER_COUNT; matter++) {
        (void)fprintf(stream, "    '%s': [", matter_name(matter));
        for (int stop = 0; stop < RAMP_STOPS; stop++) {
            const Colour colour = ramp_colour(matter_ramp(matter), stop / (RAMP_STOPS - 1.0));
            (void)fprintf(stream, "%s(%d, %d, %d)", stop ? ", " : "", colour.red, colour.green,
                          colour.blue);
        }
        (void)fputs("],\n", stream);
    }
    (void)fputs("}\n", stream);
}

static void print_figures(FILE *stream, const Scene *scene) {
    (void)fprintf(stream, "CLOUD = '%s'\nFIGURES = [", cloud_extension(scene));
    for (FigureKind kind = 0; kind < FIGURE_KINDS; kind++)
        if (scene_has_figure(scene, kind))
            (void)fprintf(stream, "'%s', ", figure_name(kind));
    (void)fputs("]\nWITH_SURFACES = [", stream);
    for (int body = 0; body < scene->body_count; body++)
        if (has_drawn_surface(scene, body))
            (void)fprintf(stream, "%d, ", body);
    (void)fputs("]\n", stream);
}

Status view_script_write(const Simulation *simulation, const char *folder, const char *path,
                         Report *report) {
    AtomicFile file;
    TRY(atomic_file_open(&file, path, report));
    (void)fputs("# Spume wrote this. Open the run with: paraview --script=view.py\n"
                "import atexit\nimport os\nimport shutil\nimport tempfile\n\nfrom paraview import "
                "simple\n" VIEW_SCRIPT_MARK,
                file.stream);
    json_t *description = json_object();
    description_put(&description, simulation);
    if (json_print(file.stream, description, report) != STATUS_OK) {
        atomic_file_abandon(&file);
        return STATUS_RESOURCE;
    }
    char *whole = realpath(folder, NULL);
    (void)fputs("WRITTEN_IN = ", file.stream);
    print_bytes(file.stream, whole ? whole : folder);
    free(whole);
    print_figures(file.stream, simulation->scene);
    print_ramps(file.stream);
    FOR_EACH (line, LINES, COUNT_OF(LINES))
        (void)fprintf(file.stream, "%s\n", *line);
    return atomic_file_commit(&file, report);
}
