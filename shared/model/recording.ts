/** The rocprofv3 lines that empty states offer to copy. */
export const recordCommands = {
  trace: 'rocprofv3 --sys-trace -d traces -- ./app',
  counters: 'rocprofv3 --pmc SQ_WAVES GRBM_GUI_ACTIVE -d traces -- ./app',
} as const;
