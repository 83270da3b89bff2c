/** Stands in a command line for a program that is not known. */
export const ANY_PROGRAM = './app';

/** The rocprofv3 lines that empty states offer to copy. */
export const recordCommands = {
  threadTrace: 'rocprofv3 --att --kernel-include-regex my_kernel -d traces -- ./app',
  trace: 'rocprofv3 --sys-trace -d traces -- ./app',
  counters: 'rocprofv3 --pmc SQ_WAVES GRBM_GUI_ACTIVE -d traces -- ./app',
} as const;

export const wholeRunAdvice = `To see a whole run, record it with: ${recordCommands.trace}. Or take several captures, and open them together.`;
