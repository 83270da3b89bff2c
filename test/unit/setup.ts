import fc from 'fast-check';

fc.configureGlobal({ seed: 942_950, numRuns: 200 });
