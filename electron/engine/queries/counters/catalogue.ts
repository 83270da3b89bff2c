import table from '../../../../assets/counters.json';
import { Catalogue, type CatalogueTable } from '../../../../shared/counters/catalogue';

export const bundledCatalogue: Catalogue = new Catalogue(table as unknown as CatalogueTable);
