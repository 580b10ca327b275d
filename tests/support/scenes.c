#include "tests/support/scenes.h"

#define WATER "[material water]\nmodel = fluid\ndensity = 1000\n"
#define WOOD "[material wood]\nmodel = rigid\ndensity = 700\n"
#define RUBBER                                                                                     \
    "[material rubber]\nmodel = elastic\ndensity = 1200\nyoungs_modulus = 1e6\n"                   \
    "poisson_ratio = 0.35\n"

const char SPLASH_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n" WATER
    "[wall box]\nshape = box\nmin = 0 0\nmax = 0.3 0.22\nhollow = yes\n"
    "[wall paddle]\nshape = box\nmin = 0.18 0.13\nmax = 0.26 0.16\nturn = 3000 * t\n"
    "[body block]\nmaterial = water\nshape = box\nmin = 0.02 0.02\nmax = 0.15 0.14\n"
    "velocity = 5 -3.3\n";

const char ROLLING_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n" WATER "viscosity = 0.05\n"
    "[material oil]\nmodel = fluid\ndensity = 700\nviscosity = 2\n"
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.16 0.16\nhollow = yes\nopen = y+\nslip = no\n"
    "surface_velocity = 0.1 0\nturn = 15 * sin(9 * t)\nmove_x = 0.02 * sin(12 * t)\n"
    "[body lower]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.16 0.06\n"
    "[body upper]\nmaterial = oil\nshape = box\nmin = 0 0.06\nmax = 0.16 0.11\n"
    "[probe load]\ntype = force\nof = tank\n"
    "[probe gauge]\ntype = level\nat = 0.05\non = tank\n"
    "[probe deep]\ntype = pressure\nat = 0.08 0.03\n";

const char DROP_SCENE[] =
    "[simulation]\nspacing = 0.01\nend_time = 1\nperiodic_x = 0 0.09\n" WATER
    "[wall floor]\nshape = box\nmin = 0 -0.02 -0.03\nmax = 0.09 0.1 0\n"
    "[body drop]\nmaterial = water\nshape = sphere\ncenter = 0.045 0.04 0.04\nradius = 0.037\n"
    "velocity = 1.5 0.1 -1\nangular_velocity = 3 20 -7\n"
    "[map wetted]\nmin = 0 0\nmax = 0.09 0.08\n";

const char BLOCKS_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n" RUBBER "damping = 5\n"
    "[wall floor]\nshape = box\nmin = -0.05 -0.03\nmax = 0.25 0\nslip = no\n"
    "[body left]\nmaterial = rubber\nshape = box\nmin = 0 0.001\nmax = 0.09 0.081\n"
    "velocity = 2 -1\nfriction = 0.4\n"
    "[body right]\nmaterial = rubber\nshape = sphere\ncenter = 0.143 0.053\nradius = 0.05\n"
    "velocity = -2 -1\nangular_velocity = 15\n"
    "[probe load]\ntype = force\nof = floor\n";

const char CUBE_SCENE[] =
    "[simulation]\nspacing = 0.01\nend_time = 1\n" RUBBER
    "[wall floor]\nshape = box\nmin = -0.02 -0.02 -0.03\nmax = 0.08 0.08 0\nangle = 5\n"
    "axis = 1 0 0\nmove_z = 0.5 * t\n"
    "[body cube]\nmaterial = rubber\nshape = box\nmin = 0 0 0.004\nmax = 0.06 0.05 0.064\n"
    "friction = 0.3\nvelocity = 0.2 0 -1.5\nangular_velocity = 4 -9 20\n";

const char BULLET_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.001\nend_time = 1\ngravity = 0\n"
    "[material steel]\nmodel = plastic\ndensity = 7800\nyoungs_modulus = 2e11\npoisson_ratio = "
    "0.3\n"
    "yield_stress = 8e8\nhardening_modulus = 1e9\n"
    "[material copper]\nmodel = johnson_cook\ndensity = 8930\nyoungs_modulus = 1.2e11\n"
    "poisson_ratio = 0.35\na = 9e7\nb = 2.9e8\nn = 0.31\nc = 0.025\nm = 1.09\n"
    "room_temperature = 294\nmelting_temperature = 1356\nspecific_heat = 383\nd1 = 0.1\nd2 = 0.3\n"
    "d3 = -1\nd4 = 0.014\nd5 = 1.1\neos = mie_gruneisen\nbulk_sound_speed = 3940\n"
    "hugoniot_slope = 1.49\ngruneisen = 2\nspall_strength = 1.2e9\n"
    "[body plate]\nmaterial = copper\nshape = box\nmin = 0 0\nmax = 0.006 0.018\n"
    "clamp_min = -1 -1\nclamp_max = 1 0.002\n"
    "[body bullet]\nmaterial = steel\nshape = box\nmin = -0.0072 0.0073\nmax = -0.0002 0.0123\n"
    "velocity = 330 20\nfriction = 0.1\n";

const char CLAY_SCENE[] =
    "[simulation]\nspacing = 0.01\nend_time = 1\n"
    "[material clay]\nmodel = soil\ndensity = 1800\nyoungs_modulus = 1e6\npoisson_ratio = 0.3\n"
    "friction_angle = 28\ndilation_angle = 6\ncohesion = 300\n"
    "[wall floor]\nshape = box\nmin = -0.02 -0.02 -0.03\nmax = 0.08 0.07 0\nslip = no\n"
    "[wall blade]\nshape = box\nmin = 0.061 -0.02 0\nmax = 0.091 0.07 0.06\nmove_x = -0.1 * t\n"
    "[body clod]\nmaterial = clay\nshape = box\nmin = 0 0 0\nmax = 0.06 0.05 0.05\n"
    "velocity = 0.7 0.1 -0.3\nangular_velocity = 2 -3 5\n"
    "[probe load]\ntype = force\nof = blade\n";

const char FLAP_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ncfl = 0.7\n" RUBBER WATER
    "viscosity = 0.5\nsound_speed = 10\n"
    "[wall floor]\nshape = box\nmin = -0.02 -0.03\nmax = 0.15 0\nslip = no\n"
    "[wall ram]\nshape = box\nmin = 0.1103 0.04\nmax = 0.1403 0.09\n"
    "move_x = 0.012 * (cos(60 * t) - 1)\n"
    "[body flap]\nmaterial = rubber\nshape = box\nmin = 0.08 0\nmax = 0.11 0.08\nfriction = 0.2\n"
    "clamp_min = -1 -1\nclamp_max = 1 0.02\n"
    "[body jet]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.07 0.06\nvelocity = 3 -0.2\n"
    "[probe load]\ntype = force\nof = ram\n";

const char FLOTSAM_SCENE[] =
    "[simulation]\nspacing = 0.01\nend_time = 1\n" WOOD WATER "viscosity = 0.01\n"
    "[wall floor]\nshape = box\nmin = 0 0 -0.03\nmax = 0.11 0.04 0\n"
    "[body door]\nmaterial = wood\nshape = box\nmin = 0.04 0 0.012\nmax = 0.06 0.04 0.052\n"
    "hinge_at = 0.05 0.02 0.06\nhinge_axis = 0.1 1 0.2\nfriction = 0.3\n"
    "[body brick]\nmaterial = wood\nshape = box\nmin = 0.061 0.003 0.001\nmax = 0.101 0.033 0.021\n"
    "angle = 2\naxis = 1 2 3\nvelocity = -0.6 0.1 -0.4\nangular_velocity = 2 -3 4\nfriction = 0.5\n"
    "spring_to = 0 0 0\nspring_from = 0.07 0.01 0.02\nspring_stiffness = 20\nspring_length = 0.03\n"
    "[body slug]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.04 0.04 0.04\n"
    "velocity = 0.8 0.05 0\n"
    "[probe load]\ntype = force\nof = floor\n";

const char SEABED_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ngravity = -20 -30\n" WATER
    "[material mud]\nmodel = soil\ndensity = 1800\nyoungs_modulus = 1e6\npoisson_ratio = 0.3\n"
    "friction_angle = 25\ncohesion = 100\n"
    "[material stone]\nmodel = rigid\ndensity = 2500\n"
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.1 0.1\nhollow = yes\nopen = y+\nslip = no\n"
    "[body sea]\nmaterial = water\nshape = box\nmin = 0 0.03\nmax = 0.1 0.09\n"
    "[body bed]\nmaterial = mud\nshape = box\nmin = 0 0\nmax = 0.1 0.03\n"
    "[body stone]\nmaterial = stone\nshape = box\nmin = 0 0.03\nmax = 0.04 0.06\n"
    "velocity = -0.05 -0.2\nangular_velocity = 1\nfriction = 0.4\nforce_y = -300\n";

const char FLUME_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n" WATER
    "[wall flume]\nshape = box\nmin = -0.04 0\nmax = 0.16 0.07\nhollow = yes\nopen = y+\n"
    "[wall piston]\nshape = box\nmin = -0.03 0\nmax = 0 0.07\nwave_height = 0.01\n"
    "wave_period = 0.3\nabsorb = yes\n[probe wetted]\ntype = runup\nof = piston\n"
    "[absorber beach]\nshape = box\nmin = 0.08 0\nmax = 0.16 0.07\n"
    "[body sea]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.16 0.05\nvelocity = 0.1 0\n";

const char RIVER_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
    "[material water]\npreset = water\nturbulence = les\n"
    "[wall bed]\nshape = box\nmin = -0.1 -0.04\nmax = 0.3 0\nroughness = 0.002\n"
    "[wall gate]\nshape = box\nmin = 0.16 0\nmax = 0.2 0.15\nslip = law\nturn = 30 * t\n"
    "[body river]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.16 0.09\n"
    "velocity_x = 0.5 + 7 * y\n[probe load]\ntype = force\nof = gate\n"
    "[map reach]\nmin = -0.05\nmax = 0.2\n";

const char MELT_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
    "[material melt]\nmodel = fluid\ndensity = 1500\nviscosity = 8\nyield_stress = 60\n"
    "flow_index = 0.7\nthermal_thinning = 0.01\nsurface_tension = 3\nconductivity = 900\n"
    "specific_heat = 300\n"
    "[material iron]\nmodel = rigid\ndensity = 3000\nconductivity = 2000\nspecific_heat = 100\n"
    "[material wax]\nmodel = plastic\ndensity = 1500\nyoungs_modulus = 2e5\npoisson_ratio = 0.3\n"
    "yield_stress = 2000\nconductivity = 100\nspecific_heat = 200\nexpansion = 1e-5\n"
    "[wall floor]\nshape = box\nmin = -0.04 -0.03\nmax = 0.12 0\nslip = no\ncontact_angle = 50\n"
    "temperature = 300 + 100 * x + 50 * t\n"
    "[wall stove]\nshape = box\nmin = 0.12 -0.03\nmax = 0.26 0\nfriction = 0.3\nheat_flux = 1e5\n"
    "[body lump]\nmaterial = melt\nshape = box\nmin = 0 0\nmax = 0.1 0.08\nvelocity = 0.6 -0.3\n"
    "temperature = 400 + 300 * y\n"
    "[body block]\nmaterial = iron\nshape = box\nmin = 0.103 0\nmax = 0.163 0.04\n"
    "temperature = 280\ncontact_angle = 120\nvelocity = 0.3 0\n"
    "[body slab]\nmaterial = wax\nshape = box\nmin = 0.163 0\nmax = 0.213 0.06\nfriction = 0.4\n"
    "velocity = -0.5 -0.4\n"
    "[probe cooling]\ntype = heat\nof = floor\n[probe load]\ntype = force\nof = floor\n"
    "[probe core]\ntype = temperature\nat = 0.05 0.02\n";

const char AIR_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\ncfl = 0.7\n" WATER WOOD
    "[material air]\npreset = air\n"
    "[wall box]\nshape = box\nmin = 0 0\nmax = 0.2 0.15\nhollow = yes\nturn = 40 * t\n"
    "[body sky]\nmaterial = air\nshape = box\nmin = 0 0\nmax = 0.2 0.15\n"
    "[body block]\nmaterial = water\nshape = box\nmin = 0.01 0.02\nmax = 0.1 0.1\n"
    "velocity = 2 -1.5\n"
    "[body disc]\nmaterial = wood\nshape = sphere\ncenter = 0.143 0.052\nradius = 0.03\n"
    "[probe load]\ntype = force\nof = box\n[probe gauge]\ntype = depth\nat = 0.05\n";

const char SINKING_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
    "[material water]\nmodel = fluid\ndensity = 1000\n"
    "[material stone]\nmodel = rigid\ndensity = 1500\n"
    "[wall tank]\nshape = box\nmin = 0 0\nmax = 0.3 0.2\nhollow = yes\nopen = y+\n"
    "[body pool]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.3 0.12\n"
    "[body block]\nmaterial = stone\nshape = box\nmin = 0.09 0.01\nmax = 0.21 0.05\n"
    "[probe block]\ntype = track\nof = block\n[probe load]\ntype = force\nof = tank\n";

const char LOADED_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.01\nend_time = 1\n"
    "[material rubber]\nmodel = hyperelastic\ndensity = 1100\nyoungs_modulus = 3e5\n"
    "poisson_ratio = 0.4\nmooney_ratio = 0.3\n"
    "[material stiff]\nmodel = elastic\ndensity = 3000\nyoungs_modulus = 3e6\npoisson_ratio = 0.3\n"
    "[wall floor]\nshape = box\nmin = -0.05 -0.03\nmax = 0.2 0\nfriction = 0.4\n"
    "[body pad]\nmaterial = rubber\nshape = box\nmin = 0 0\nmax = 0.16 0.05\nvelocity = 0 -0.5\n"
    "[body stud]\nmaterial = stiff\nshape = sphere\ncenter = 0.05 0.03\nradius = 0.031\nbond = "
    "pad\n"
    "velocity = 0.1 -0.5\n"
    "[grip end]\nof = pad\nshape = box\nmin = 0.15 0.01\nmax = 0.17 0.06\nfree = y\nmove_x = 3 * "
    "t\n"
    "[load top]\nof = pad\nshape = box\nmin = 0.09 0.045\nmax = 0.14 0.06\npressure = 2e4\n"
    "traction_x = 1e6 * t\n"
    "[probe pull]\ntype = force\nof = end\nover = interval\n"
    "[probe tilt]\ntype = moment\nof = floor\nat = 0 0\nby = contact\n"
    "[probe spot]\ntype = stress\nat = 0.12 0.05\n";

const char RIGGED_SCENE[] =
    "[simulation]\nspacing = 0.01\nend_time = 1\ncfl = 0.4\n" WOOD WATER "viscosity = 0.05\n"
    "[material rubber]\nmodel = elastic\ndensity = 1200\nyoungs_modulus = 1e5\npoisson_ratio = "
    "0.3\n"
    "[body slug]\nmaterial = water\nshape = box\nmin = 0 0 0\nmax = 0.03 0.03 0.04\nvelocity = 0.8 "
    "0.05 0\n"
    "[body float]\nmaterial = wood\nshape = box\nmin = 0.03 0 0\nmax = 0.06 0.03 0.03\n"
    "[body fender]\nmaterial = rubber\nshape = box\nmin = 0.03 0 0.03\nmax = 0.06 0.03 0.06\nbond "
    "= float\n"
    "[body paddle]\nmaterial = wood\nshape = box\nmin = 0.06 0 0\nmax = 0.1 0.02 0.02\n"
    "[body block]\nmaterial = wood\nshape = box\nmin = 0.1 0 0\nmax = 0.12 0.02 0.02\n"
    "[joint drive]\ntype = hinge\nof = paddle\nto = float\nat = 0.06 0.01 0.01\naxis = 0.1 1 "
    "0.2\nspeed = 600 + 9000 * t\n"
    "[joint rail]\ntype = slider\nof = block\nto = paddle\naxis = 1 0.1 0\nstiffness = 3\ndamping "
    "= 0.01\nlimits = -0.001 0.0001\n"
    "[line chain]\nfrom = -0.1 0 -0.05\nto = 0.03 0.01 0\nto_body = float\nlength = "
    "0.155\nstiffness = 2\n"
    "mass_per_length = 0.02\ndiameter = 0.002\nseabed = -0.05\nsegments = 9\n"
    "[probe pull]\ntype = tension\nof = chain\n[probe motor]\ntype = joint\nof = drive\n"
    "[probe stop]\ntype = force\nof = rail\nover = interval\n";

const char SHATTER_SCENE[] =
    "[simulation]\ndimensions = 2\ngeometry = plane_stress\nspacing = 0.001\nend_time = 1\ngravity "
    "= 0\n"
    "[material aluminium]\npreset = aluminium\neos = tillotson\ntillotson = "
    "aluminium\nspall_strength = 1e9\n"
    "[material basalt]\nmodel = brittle\ndensity = 2700\nyoungs_modulus = 5e10\npoisson_ratio = "
    "0.2\n"
    "tensile_strength = 3e7\nfracture_energy = 100\ncompressive_strength = 3e8\neos = "
    "tillotson\ntillotson = basalt\n"
    "[body slab]\nmaterial = basalt\nshape = box\nmin = 0 0\nmax = 0.008 0.018\n"
    "[body ball]\nmaterial = aluminium\nshape = box\nmin = -0.0042 0.0063\nmax = -0.0002 0.0103\n"
    "velocity = 3000 200\n";

const char ROUND_SCENE[] =
    "[simulation]\ndimensions = 2\ngeometry = axisymmetric\nspacing = 0.01\nend_time = 1\n"
    "[material water]\npreset = water\n[material wood]\nmodel = rigid\ndensity = 500\n"
    "[material wax]\nmodel = plastic\ndensity = 900\nyoungs_modulus = 1e6\npoisson_ratio = 0.3\n"
    "yield_stress = 2e3\n[wall floor]\nshape = box\nmin = 0 -0.03\nmax = 0.2 0\n"
    "[body disc]\nmaterial = wax\nshape = box\nmin = 0 0\nmax = 0.06 0.03\n"
    "[body drop]\nmaterial = water\nshape = box\nmin = 0 0.03\nmax = 0.08 0.09\n"
    "velocity_x = 30 * x * sign(0.05 - x)\nvelocity_y = -1\n"
    "[body ball]\nmaterial = wood\nshape = sphere\ncenter = 0 0.12\nradius = 0.03\nvelocity = 0 "
    "-2\n";

const char BLAST_SCENE[] =
    "[simulation]\nspacing = 0.01\nend_time = 1\ngravity = 0\nmirror_x = 0\nmirror_z = 0.003\n"
    "periodic_y = 0 0.08\n[material air]\npreset = air\n"
    "[material foam]\nmodel = elastic\ndensity = 50\nyoungs_modulus = 1e7\npoisson_ratio = 0.3\n"
    "[wall room]\nshape = box\nmin = -0.06 -1 -0.047\nmax = 0.06 1 0.053\nhollow = yes\n"
    "[body air]\nmaterial = air\nshape = box\nmin = 0 0 0.003\nmax = 0.06 0.08 0.053\n"
    "pressure = 2e6 * exp(-(x^2 + z^2) / 4e-4)\n"
    "[body block]\nmaterial = foam\nshape = box\nmin = 0.03 0.02 -0.017\nmax = 0.06 0.05 0.023\n";

const char WET_SCENE[] =
    "[simulation]\ndimensions = 2\nspacing = 0.005\nend_time = 1\nperiodic_x = 0 0.12\n"
    "[material water]\npreset = water\nturbulence = les\n"
    "[material sand]\nmodel = mohr_coulomb\ndensity = 1450\nyoungs_modulus = 1e7\n"
    "poisson_ratio = 0.3\nfriction_angle = 30\nporosity = 0.45\ncritical_porosity = 0.42\n"
    "grain_size = 0.0002\n[material granite]\nmodel = rigid\ndensity = 2600\n"
    "[wall floor]\nshape = box\nmin = -1 -0.1\nmax = 1 0\n"
    "[porous sill]\nshape = polygon\npoints = 0.08 0, 0.115 0, 0.1 0.045\nporosity = 0.4\n"
    "grain_size = 0.01\n[body bed]\nmaterial = sand\nshape = box\nmin = 0 0\nmax = 0.12 0.025\n"
    "[body stream]\nmaterial = water\nshape = box\nmin = 0 0\nmax = 0.12 0.06\n"
    "velocity_x = 5 * (y > 0.025)\n"
    "[body stone]\nmaterial = granite\nshape = box\nmin = 0.01 0.025\nmax = 0.025 0.04\n";

const char *const EVERY_SCENE[SCENE_COUNT] = {
    SPLASH_SCENE, ROLLING_SCENE, DROP_SCENE,   BLOCKS_SCENE,  CUBE_SCENE,
    BULLET_SCENE, CLAY_SCENE,    FLAP_SCENE,   FLOTSAM_SCENE, SEABED_SCENE,
    FLUME_SCENE,  RIVER_SCENE,   LOADED_SCENE, RIGGED_SCENE,  MELT_SCENE,
    AIR_SCENE,    SHATTER_SCENE, ROUND_SCENE,  BLAST_SCENE,   WET_SCENE};
