import { storedPlaces } from '../../shared/contract/savedView';
import { views } from '../core/views';
import { analysisView } from '../views/analysis/view';
import { captureView } from '../views/capture/view';
import { compareView } from '../views/compare/view';
import { countersView } from '../views/counters/view';
import { kernelsView } from '../views/kernels/view';
import { metricsView } from '../views/metrics/view';
import { plannerView } from '../views/planner/view';
import { problemsView } from '../views/problems/view';
import { ranksView } from '../views/ranks/view';
import { sqlView } from '../views/sql/view';
import { timelineView } from '../views/timeline/view';
import { wavesView } from '../views/waves/view';

const listed = [
  timelineView,
  analysisView,
  ranksView,
  wavesView,
  countersView,
  kernelsView,
  metricsView,
  plannerView,
  compareView,
  sqlView,
  captureView,
  problemsView,
];

// This does not compile if a view that stored files can name is gone.
storedPlaces satisfies readonly (typeof listed)[number]['place'][];

views.push(...listed);
