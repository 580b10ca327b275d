// Rubble and soil, as the water in their pores meets them.
#ifndef SPUME_KERNELS_DATA_POROUS_H
#define SPUME_KERNELS_DATA_POROUS_H

#include "neighbor/grid.h"

// A flux q through it takes the pressure gradient (viscous mu + inertial rho |q|) q.
typedef struct {
    double porosity; // 0 for what lets no water in
    double viscous;  // 1/m2
    double inertial; // 1/m
} PorousMedium;

#define LEAST_POROSITY 0.1 // a scene may give no less, and packed grains leave no less

// Ergun's (1952) coefficients.
#define ERGUN_VISCOUS 150.0
#define ERGUN_INERTIAL 1.75

#define TURBULENT_SPACING 30.0 // spacing u* / nu, below which the particles resolve a bed's layer

// Of a soil's grains in the scene's densest fluid. See physics/pores/erosion.h.
typedef struct {
    double shields_stress;        // Pa at a Shields number of 1
    double critical_stress;       // Pa
    double pickup;                // 1/s, over (the stress beyond that one)^1.5
    double step_length;           // m, of the bed load
    double turbulent_stress;      // Pa, below which there are no unresolved eddies
    double per_suspending_stress; // 1/Pa: at that stress, u* is the settling speed
    double settling_rate; // 1/s: the grains' acceleration in still water, over their final speed
    double viscosity;     // Pa s, of the soil as it flows
} Sediment;

// Fixed rubble. The share of a kernel that it fills is tabulated, with a spacing between the nodes.
typedef struct {
    PorousMedium medium;
    Vec3 low;
    uint32_t nodes[3];
    size_t first; // of its shares, which run along x first
} PorousRegion;

#endif
