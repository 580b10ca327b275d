#!/bin/sh
# Usage: sbatch job.slurm SCENE [OPTIONS OF spume run]
#
# Runs a scene on a rank for each GPU. Five minutes before the time limit it saves a checkpoint and
# queues itself again, until the scene is finished. The scene's folder and the output must be on a
# file system that all the nodes share.
#SBATCH --job-name=spume
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

# Load the modules of the CUDA and the MPI that Spume was built with here.

summary=$(srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    spume run "$@" --resume --json)
status=$?
echo "$summary"

# A run that --steps has stopped exits with 0.
case $status:$summary in
0:*) ;;
*'"status": "stopped"'*) exec scontrol requeue "$SLURM_JOB_ID" ;;
esac
exit $status
