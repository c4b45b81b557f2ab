# Rails's Active Record, over the mysql2 gem.
require "active_record"
require "stringio"

port, database, username, password = ARGV
ActiveRecord::Base.establish_connection(adapter: "mysql2", host: "127.0.0.1", port:, database:, username:, password:, encoding: "utf8mb4")

class Customer < ActiveRecord::Base
  has_many :orders
end

class Order < ActiveRecord::Base
  belongs_to :customer
end

class Review < ActiveRecord::Base; end

def show(name)
  puts "\n# #{name}"
  Array(yield).each { |line| p line }
rescue ActiveRecord::ActiveRecordError => error
  puts "ERROR #{error.message}"
end

orders = Order.order(:id)
[Customer, Order, Review].each { |model| show(model.name) { model.order(:id).map(&:attributes) } }
show("find") { [Review.find(3).title, Review.find_by(title: "καλο 👍🏽").id, Review.exists?(liked: true), orders.last(2).map(&:id)] }
show("ranges") { orders.where(ordered_at: Time.utc(2024, 2, 1)...Time.utc(2024, 4, 1, 0, 0, 0.5r)).where.not(total: ..99.5).ids }
show("calculations") { %i[sum average minimum maximum].map { |each| Order.group(:status).order(:status).calculate(each, :total) } }
show("having") { Customer.left_joins(:orders).group(:id).having("COUNT(orders.id) > ?", 3).order(:id).count("orders.id") }
show("missing") { Customer.where.missing(:orders).order(:id).ids }
show("eager_load") do
  Customer.eager_load(:orders).where(orders: {status: %w[paid new]}).order(:city, :id).limit(3).map { |c| [c.id, c.orders.map(&:id).sort] }
end
show("count of a page") { [Order.distinct.select(:customer_id).limit(5).offset(2).count, orders.offset(35).ids] }
show("in_order_of") { Order.in_order_of(:status, %w[shipped new]).order(:id).ids }
show("matches") { Review.where(Review.arel_table[:title].matches("%ΚΑΛ%", nil, true)).order(:id).ids }
show("with") { Order.with(big: Order.where(total: 900..)).from("big AS orders").order(:id).pluck(:id, :total) }
show("batches") { Order.in_batches(of: 16).map { |batch| batch.sum(:total) } }
show("cache version") { ActiveRecord::Base.collection_cache_versioning = true; Order.all.cache_version }
show("transaction") { Order.transaction(isolation: :read_committed) { Order.transaction(requires_new: true) { Order.count } } }
show("schema") { ActiveRecord::SchemaDumper.dump(ActiveRecord::Base.connection_pool, StringIO.new).string.lines }
