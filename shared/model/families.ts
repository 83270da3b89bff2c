/** The first pattern that matches a kernel's name decides, so the specific come before the general. */
const patterns = [
  // RCCL, MSCCL, the all-reduces of vLLM, SGLang, AITER and PyTorch, and the expert exchanges of MORI and DeepEP. Mangled names fit too.
  [
    'collective',
    /^(void )?(_Z\d+)?(nccl|rccl)|msccl(Kernel|pp)|cross_device_(reduce|store)|quickreduce|(one|two)ShotAllReduce|Ep(Dispatch|Combine)|(\b|\d)deep_ep(::|\d)/,
  ],
  ['copy and fill', /__amd_rocclr_|CatArrayBatchedCopy|direct_copy_kernel|FillFunctor|copy_blocks|memcpy|memset/i],
  ['attention', /attention|attn|fmha|flash_?(fwd|bwd)|(^|[^a-z])(pa|mla)_(fwd|bwd|decode|prefill|a8w8|bf16)/i],
  ['convolution', /(^|[^a-z])(conv(?!ert)|igemm_)|(miopen|Sp3Asm|Grid)Conv|winograd|im2d?2?col|col2im/i],
  ['GEMM', /^(Custom_)?Cijk_|gemm|gemv|mat_?mul|mul_mat|wvSplitK|(^|[^a-z])(b?mm|addmm|fmoe|fused_moe)([^a-z]|$)/i],
  ['rotary and KV cache', /(^|[^a-z])rope|rotary|_and_cache|kv_?cache/i],
  ['normalisation', /(layer|batch|group|instance|rms)_?norm|softmax/i],
  ['reduction', /reduc|argmax|argmin|topk|(^|[^a-z])(scan|sum)([^a-z]|$)|sort|pool|triton_(red|per)_/i],
  ['indexing', /index_?(select|put|add|elementwise)|gather|scatter|embedding|transpose|permute/i],
  [
    'elementwise',
    /elementwise|multi_tensor_apply|triton_poi_|act_and_mul|gelu|silu|relu|dropout|quant|TensorOp|Op\ddTensor|axpy/i,
  ],
] as const;

export const families = [...patterns.map(([family]) => family), 'other'] as const;
export type Family = (typeof families)[number];

/** A guess from the name alone, and the part of the name that decided. A function's parameters say nothing of what it does. */
export function guessFamily(name: string, ruledOut?: Family): { family: Family; sign?: string } {
  const head = name.slice(0, 400).replace(/>\((?!anonymous).*|(?<=\w)\((?!anonymous)[^<]*$/s, '');
  const [family = 'other', pattern] = patterns.find(([own, test]) => own !== ruledOut && test.test(head)) ?? [];
  return { family, sign: pattern?.exec(head)?.[0].replace(/^(void )?[^a-z]*|[^a-z]*$/gi, '') };
}
