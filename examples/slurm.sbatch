#!/bin/bash
# sbatch slurm.sbatch DECK
# One rank for each GPU. The job submits itself again until the run is done.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=4:00:00

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" yoke run "$1" --resume --walltime 4:00:00
status=$?
if [ $status -eq 142 ]; then
  exec sbatch "$0" "$1"
fi
exit $status
