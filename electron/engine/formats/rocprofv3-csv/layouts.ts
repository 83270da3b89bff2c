import { columnLocator } from '../common/csvTable';

/** Each field's spellings, from ROCm 6.2 to 7.x and in `rocpd convert` and rocprofv2. */
const spellings = {
  guid: ['Guid'],
  /** The converter of ROCm 7.0 puts the GUID of a counter's row under this heading. */
  misnamedGuid: ['Pid'],
  kind: ['Kind'],
  domain: ['Domain'],
  function: ['Function'],
  operation: ['Operation'],
  direction: ['Direction'],
  kernel: ['Kernel_Name'],
  kernelId: ['Kernel_Id'],
  agent: ['Agent_Id'],
  source: ['Source_Agent_Id'],
  destination: ['Destination_Agent_Id'],
  queue: ['Queue_Id'],
  stream: ['Stream_Id'],
  pid: ['Process_Id'],
  thread: ['Thread_Id'],
  dispatch: ['Dispatch_Id'],
  correlation: ['Correlation_Id'],
  start: ['Start_Timestamp'],
  end: ['End_Timestamp', 'Stop_Timestamp'],
  lds: ['LDS_Block_Size', 'Group_Segment_Size'],
  scratch: ['Scratch_Size', 'Private_Segment_Size'],
  vgprs: ['VGPR_Count'],
  accumVgprs: ['Accum_VGPR_Count'],
  sgprs: ['SGPR_Count'],
  workgroup: ['Workgroup_Size'],
  workgroupX: ['Workgroup_Size_X'],
  workgroupY: ['Workgroup_Size_Y'],
  workgroupZ: ['Workgroup_Size_Z'],
  grid: ['Grid_Size'],
  gridX: ['Grid_Size_X'],
  gridY: ['Grid_Size_Y'],
  gridZ: ['Grid_Size_Z'],
  bytes: ['Allocation_Size'],
  address: ['Address', 'Starting_Address'],
  flags: ['Alloc_Flags'],
  counter: ['Counter_Name'],
  value: ['Counter_Value'],
  sampleTime: ['Timestamp'],
  nodeId: ['Node_Id'],
  logicalId: ['Logical_Node_Id'],
  agentType: ['Agent_Type'],
  name: ['Name'],
  product: ['Product_Name'],
  cus: ['Cu_Count'],
  xcds: ['Num_Xcc'],
  clockMhz: ['Max_Engine_Clk_Fcompute'],
  wavesPerCu: ['Max_Waves_Per_Cu'],
  deviceId: ['Device_Id'],
  calls: ['Calls'],
  total: ['TotalDurationNs'],
  average: ['AverageNs'],
  min: ['MinNs'],
  max: ['MaxNs'],
  sampledAt: ['Sample_Timestamp'],
  instruction: ['Instruction', 'PC_Sample'],
  comment: ['Instruction_Comment'],
  issued: ['Wave_Issued_Instruction'],
  stallReason: ['Stall_Reason'],
  rangeId: ['ROCTX_ID'],
  message: ['Message'],
  graph: ['Graph_Exec_Id'],
  graphKernels: ['Kernel_Dispatch_Count'],
  eventHandle: ['Event_Handle'],
} satisfies Record<string, string[]>;

export type Field = keyof typeof spellings;
export type Columns = Record<Field, number>;

export function titleOf(field: Field): string {
  return spellings[field][0];
}

export const locateColumns: (header: string[]) => Columns = columnLocator(spellings);

export type TableName =
  | 'counters'
  | 'kernels'
  | 'calls'
  | 'copies'
  | 'scratch'
  | 'allocations'
  | 'agents'
  | 'statistics'
  | 'pcSamples'
  | 'graphLaunches'
  | 'hipEvents'
  | 'streamedCounters'
  | 'v2Calls'
  | 'v2Operations'
  | 'v2Markers';

export interface Layout {
  table: TableName;
  content: string;
  needs: Field[];
  /** Marks another format that has the needed columns too. */
  lacks?: Field[];
  /** The column that rocprofv3 writes without escaping. */
  text?: Field;
  urgency: number;
}

const layouts: Layout[] = [
  {
    table: 'counters',
    content: 'counters',
    needs: ['counter', 'value', 'dispatch', 'kernel', 'agent'],
    lacks: ['sampleTime'],
    text: 'kernel',
    urgency: 2,
  },
  {
    table: 'kernels',
    content: 'kernel trace',
    needs: ['kernel', 'agent', 'start', 'end'],
    lacks: ['counter', 'value'],
    text: 'kernel',
    urgency: 1,
  },
  { table: 'calls', content: 'API trace', needs: ['domain', 'function', 'thread', 'start', 'end'], text: 'function', urgency: 3 },
  { table: 'copies', content: 'copy trace', needs: ['direction', 'source', 'destination', 'start', 'end'], urgency: 1 },
  { table: 'scratch', content: 'scratch trace', needs: ['operation', 'flags', 'agent', 'start', 'end'], urgency: 2 },
  { table: 'allocations', content: 'allocation trace', needs: ['operation', 'address', 'start', 'end'], urgency: 2 },
  { table: 'agents', content: 'agent list', needs: ['nodeId', 'agentType', 'name'], urgency: 0 },
  {
    table: 'statistics',
    content: 'statistics',
    needs: ['name', 'calls', 'total', 'average'],
    text: 'name',
    urgency: 4,
  },
  { table: 'pcSamples', content: 'PC samples', needs: ['instruction', 'dispatch'], text: 'instruction', urgency: 3 },
  { table: 'graphLaunches', content: 'graph launches', needs: ['graph', 'graphKernels', 'agent', 'start', 'end'], urgency: 3 },
  { table: 'hipEvents', content: 'HIP events', needs: ['eventHandle', 'operation', 'agent', 'start', 'end'], urgency: 3 },
  {
    table: 'streamedCounters',
    content: 'streamed counters',
    needs: ['counter', 'value', 'sampleTime', 'agent'],
    text: 'kernel',
    urgency: 3,
  },
  // rocprofv2's traces name no thread, process or GPU.
  {
    table: 'v2Calls',
    content: 'API trace',
    needs: ['domain', 'function', 'start', 'end', 'correlation'],
    lacks: ['thread', 'pid'],
    urgency: 3,
  },
  {
    table: 'v2Operations',
    content: 'GPU operations',
    needs: ['domain', 'operation', 'start', 'end', 'correlation'],
    text: 'kernel',
    urgency: 1,
  },
  { table: 'v2Markers', content: 'markers', needs: ['rangeId', 'message', 'sampleTime'], text: 'message', urgency: 3 },
];

export function layoutOf(columns: Columns): Layout | undefined {
  return layouts.find(
    ({ needs, lacks = [] }) => needs.every((field) => columns[field] >= 0) && lacks.every((field) => columns[field] < 0),
  );
}

/** The layout that the columns come closest to, if they have more than half of what it needs. Statistics are no loss. */
export function nearestLayout(columns: Columns): { layout: Layout; absent: Field[] } | undefined {
  const candidates = layouts
    .filter(
      ({ table }) => !['statistics', 'graphLaunches', 'hipEvents', 'streamedCounters'].includes(table) && !table.startsWith('v2'),
    )
    .map((layout) => ({ layout, absent: layout.needs.filter((field) => columns[field] < 0) }));
  const near = candidates.filter(({ layout, absent }) => absent.length > 0 && absent.length < layout.needs.length / 2);
  return near.toSorted((a, b) => a.absent.length - b.absent.length)[0];
}
