#!/bin/bash
# sbatch slurm.sbatch DECK [options of yoke run]
# One rank for each GPU. The job submits itself again until the run is done.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=4:00:00

job() { squeue --noheader --jobs="$SLURM_JOB_ID" --format="$1"; }

walltime=(--walltime "$(job %L)")  # The time that is left.
[[ ${walltime[1]} == [0-9]* ]] || walltime=()
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" yoke run "$@" --resume "${walltime[@]}"
status=$?
# Only 142 says that the time ran out after some progress.
[ $status -eq 142 ] || exit $status

# Options on sbatch's command line are not in this file, so the next job gets them from this one.
options=(--time="$(job %l)" --nodes="$SLURM_JOB_NUM_NODES" --chdir="$PWD")
keep() { [ -z "$2" ] || options+=("--$1=$2"); }
keep job-name "$SLURM_JOB_NAME"
keep partition "$SLURM_JOB_PARTITION"
keep account "$SLURM_JOB_ACCOUNT"
keep qos "$SLURM_JOB_QOS"
keep reservation "$SLURM_JOB_RESERVATION"
keep ntasks "$SLURM_NTASKS"
keep ntasks-per-node "$SLURM_NTASKS_PER_NODE"
keep cpus-per-task "$SLURM_CPUS_PER_TASK"
keep gpus "$SLURM_GPUS"
keep gpus-per-node "$SLURM_GPUS_PER_NODE"
keep gpus-per-task "$SLURM_GPUS_PER_TASK"
keep mem "$SLURM_MEM_PER_NODE"
keep mem-per-cpu "$SLURM_MEM_PER_CPU"
keep constraint "$(job %f | grep -vxF '(null)')"
exec sbatch "${options[@]}" "$0" "$@"
