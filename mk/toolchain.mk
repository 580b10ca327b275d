# Compilers and their flags. CFLAGS, NVCCFLAGS and LDFLAGS are the user's, and come last.

ifeq ($(SANITIZE),1)
override CUDA := 0
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

ifeq ($(CUDA),0)
override NVCC :=
else ifndef NVCC
NVCC := $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
endif
ifeq ($(CUDA)$(NVCC),1)
$(error CUDA=1 needs nvcc, on the PATH or in /usr/local/cuda/bin)
endif

WHY_NO_CUDA := $(if $(filter 0,$(CUDA)),CUDA is turned off,nvcc was not found)
ifneq ($(NVCC),)
FOUND_ARCH := $(shell mk/find-cuda.sh '$(NVCC)' $(CUDA_ARCH))
ifneq ($(firstword $(FOUND_ARCH)),unusable:)
CUDA_ARCH := $(FOUND_ARCH)
else
WHY_NO_CUDA := $(filter-out unusable:,$(FOUND_ARCH))
ifneq ($(filter 1,$(CUDA))$(CUDA_ARCH),)
$(error Spume cannot be built for this GPU: $(WHY_NO_CUDA). With neither CUDA=1 nor CUDA_ARCH, make \
    builds what it can)
endif
$(info Building for the CPU only: $(WHY_NO_CUDA).)
override NVCC :=
endif
endif

# On a Cray, cc is the compiler that knows MPI.
MPICC ?= $(if $(CRAY_MPICH_DIR),cc,mpicc)
MPI_FLAGS := $(if $(filter 0,$(MPI)),,$(shell mk/find-mpi.sh $(MPICC)))
ifeq ($(MPI)$(MPI_FLAGS),1)
$(error MPI=1 needs a working $(MPICC), on Debian or Ubuntu from libopenmpi-dev)
endif

WITH_AVX := $(if $(filter 0,$(AVX)),,$(filter x86_64-%,$(shell $(CC) -dumpmachine)))
# AVX=2 leaves out AVX-512, which takes a third of the build.
WITH_AVX512 := $(if $(filter 2,$(AVX)),,$(WITH_AVX))
CPU_DOUBLE := $(if $(filter 0,$(DOUBLE)),,double)
GPU_DOUBLE := $(if $(filter 0 cpu,$(DOUBLE)),,double)
DEFINES := -I. -DSPUME_CUDA=$(if $(NVCC),1,0) -DSPUME_MPI=$(if $(MPI_FLAGS),1,0) \
    -DSPUME_AVX=$(if $(WITH_AVX),1,0) -DSPUME_AVX512=$(if $(WITH_AVX512),1,0) \
    -DSPUME_CPU_DOUBLE=$(if $(CPU_DOUBLE),1,0) -DSPUME_GPU_DOUBLE=$(if $(GPU_DOUBLE),1,0)
C_LANGUAGE := -std=c11 -D_POSIX_C_SOURCE=200809L -fopenmp $(DEFINES)
TEST_LANGUAGE := -D_GNU_SOURCE # for fopencookie
C_WARNINGS := -Wall -Wextra -Wshadow -Wconversion
C_ERRORS := $(if $(filter 1,$(WERROR)),-Werror)
# Position-independent, since the tests may take the objects as a shared library.
C_FLAGS := $(C_LANGUAGE) $(C_WARNINGS) -O2 -fno-math-errno -ffp-contract=fast \
    -fPIC -fno-semantic-interposition $(SANITIZERS) $(if $(SANITIZERS),-O1 -g1) \
    $(if $(filter 1,$(DEBUG)),-g)
# The calls that start a parallel region go through mk/openmp.c.
PARALLEL_CALLS := GOMP_parallel $(addprefix GOMP_parallel_loop_,dynamic guided nonmonotonic_dynamic \
    nonmonotonic_guided)
LINK_FLAGS := -fopenmp -pthread $(foreach name,$(PARALLEL_CALLS),-Xlinker --wrap=$(name)) \
    $(SANITIZERS) $(LDFLAGS)
LIBRARIES := -lm $(if $(MPI_FLAGS),-ldl)

INSTRUCTION_SETS := generic $(if $(WITH_AVX),avx2) $(if $(WITH_AVX512),avx512)
# Instrumented kernels take over twice as long to compile at -O3.
SIMD_FLAGS := $(if $(SANITIZERS),-O1,-O3) -Wno-psabi
FLAGS_generic := -DSPUME_ISA=generic
FLAGS_avx2 := -DSPUME_ISA=avx2 -mavx2 -mfma -mbmi2 -mpopcnt
FLAGS_avx512 := -DSPUME_ISA=avx512 -mavx2 -mfma -mbmi2 -mpopcnt \
    -mavx512f -mavx512dq -mavx512vl -mavx512bw

PRECISIONS := mixed double
FLAGS_mixed := -DSPUME_DOUBLE=0
FLAGS_double := -DSPUME_DOUBLE=1
FLAGS_mpi := $(MPI_FLAGS)

ifneq ($(NVCC),)

NEWEST_ARCH := $(lastword $(shell printf '%s\n' $(CUDA_ARCH) | sort -n))

SHARDS ?= 6
SHARD_NAMES := $(addprefix shard,$(shell seq 0 $$(($(SHARDS) - 1))))
$(foreach name,$(SHARD_NAMES),$(eval FLAGS_$(name) := -DSPUME_SHARD=$(name:shard%=%)))

CUDA_ERRORS := $(if $(C_ERRORS),-Werror all-warnings -Xcompiler -Werror)
CUDA_FLAGS := -std=c++17 -O3 -lineinfo $(DEFINES) -DSPUME_SHARDS=$(SHARDS) \
    -Xcompiler -fPIC,-Wall,-Wextra \
    --threads 0 -Wno-deprecated-gpu-targets -Xfatbin -compress-all $(if $(filter 1,$(DEBUG)),-g) \
    $(foreach arch,$(CUDA_ARCH),-gencode arch=compute_$(arch),code=sm_$(arch)) \
    -gencode arch=compute_$(NEWEST_ARCH),code=compute_$(NEWEST_ARCH)

# nvcc knows where its libraries are, whichever way the toolkit was installed.
CUDA_FOLDERS := $(shell $(NVCC) --dryrun -x cu -c /dev/null 2>&1 | sed -n 's/^.. LIBRARIES=//p')
LIBRARIES += $(CUDA_FOLDERS) -lcudart_static -lstdc++ -ldl -lrt
BUILD_NOTE := for the CPU and for CUDA architectures $(CUDA_ARCH)

else
BUILD_NOTE := CPU-only: $(WHY_NO_CUDA)
endif
WHY_NO_MPI := $(if $(filter 0,$(MPI)),it is turned off,no working $(MPICC) was found)
BUILD_NOTE := $(BUILD_NOTE); $(if $(MPI_FLAGS),with MPI,without MPI: $(WHY_NO_MPI))
