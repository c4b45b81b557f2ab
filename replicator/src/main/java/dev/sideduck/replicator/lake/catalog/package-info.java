/** Where Iceberg tables are kept: catalogs, folders and object storage. */
@NullMarked
package dev.sideduck.replicator.lake.catalog;

import org.jspecify.annotations.NullMarked;
